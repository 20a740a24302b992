/** Turns bytes into text that is the same however the file was saved. */

interface Decoded {
  text: string;
  /** Set if the text cannot be trusted. */
  problem?: { message: string; offset: number };
}

export function decode(bytes: Uint8Array): Decoded {
  const encoding = encodingOf(bytes);
  // Files that were joined with `cat` have a byte order mark at the start of each.
  const text = new TextDecoder(encoding)
    .decode(bytes)
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff+/gm, '');
  const control = text.search(/[^\P{Cc}\t\n\x7f-\x9f]/u);
  if (control >= 0) {
    const code = text.charCodeAt(control).toString(16).padStart(4, '0').toUpperCase();
    const message = `has the control character U+${code}. Remove it, and save the file as UTF-8 text`;
    return { text, problem: { message, offset: control } };
  }
  if (!text.includes('\ufffd') || isWellFormed(bytes, encoding)) return { text };
  const message = 'has bytes that are neither UTF-8 nor UTF-16. Save the file as UTF-8';
  return { text, problem: { message, offset: text.indexOf('\ufffd') } };
}

/** By the byte order mark, or else by the zero beside a manifest's first character, which is ASCII. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || first === 0 ? 'utf-16be' : 'utf-8';
}

function isWellFormed(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

/** Finds the line of an offset. The index is built at the first question, which clean input never asks. */
export class Lines {
  private starts?: number[];

  constructor(private readonly text: string) {}

  numberAt(offset: number): number {
    const starts = (this.starts ??= [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)]);
    let [low, high] = [0, starts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** The line, or of a very long one the part around the offset. */
  textAt(offset: number): string {
    const line = this.numberAt(offset);
    const [start = 0, end = this.text.length] = [this.starts?.[line - 1], this.starts?.[line]];
    return this.text.slice(Math.max(start, offset - 200), Math.min(end, offset + 200));
  }
}
