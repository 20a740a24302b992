/** What happened and when, for whoever has to explain a broken invariant. */

/** The source of the lines that belong in every team's history. */
export const FAULT = 'fault';

export class Timeline {
  private readonly started = performance.now();
  private readonly lines = [];

  add(source, text) {
    this.lines.push({ ms: performance.now() - this.started, source, text });
  }

  /** The faults, and the lines that match. */
  about(pattern) {
    return this.lines
      .filter(({ source, text }) => source === FAULT || pattern.test(text))
      .map(({ ms, source, text }) => `${(ms / 1000).toFixed(3).padStart(9)} ${source.padEnd(9)} ${text}`)
      .join('\n');
  }
}
