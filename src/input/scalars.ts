/** The type that kubectl gives an unquoted scalar. It reads YAML 1.1 with Go's numbers, and leaves times as text. */

export type Scalar = string | number | boolean | null;

const spellings = (value: Scalar, ...words: string[]): [string, Scalar][] =>
  words.flatMap((word) =>
    [word, word.toUpperCase(), word.replace(/[a-z]/, (first) => first.toUpperCase())].map(
      (spelling): [string, Scalar] => [spelling, value],
    ),
  );

const WORDS = new Map<string, Scalar>([
  ...spellings(true, 'y', 'yes', 'true', 'on'),
  ...spellings(false, 'n', 'no', 'false', 'off'),
  ...spellings(null, '', '~', 'null'),
  ...spellings(Infinity, '.inf', '+.inf'),
  ...spellings(-Infinity, '-.inf'),
  ...['.nan', '.NaN', '.NAN'].map((spelling): [string, Scalar] => [spelling, NaN]),
]);
const PREFIXED_INTEGER = /^([-+]?)(0x[0-9a-f]+|0b[01]+|0o?[0-7]+)$/i;
const DECIMAL = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;

export function plainScalar(text: string): Scalar {
  const word = WORDS.get(text);
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  // After a leading point, Go allows an underscore only between two digits.
  const digits = text.replace(text.startsWith('.') ? /(?<=\d)_(?=\d)/g : /_/g, '');
  const [, sign, prefixed] = PREFIXED_INTEGER.exec(digits) ?? [];
  if (prefixed) {
    const size = Number(prefixed.replace(/^0(?=\d)/, '0o'));
    if (size <= 2 ** (sign ? 63 : 64)) return sign === '-' ? 0 - size : size;
  }
  // Adding 0 turns -0 into 0.
  return DECIMAL.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) + 0 : text;
}
