/** Unless `--rounds` is given. */
export const ROUNDS = 5;

export function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = (sorted.length - 1) * share;
  const [below = NaN, above = below] = sorted.slice(Math.floor(position));
  return below + (above - below) * (position % 1);
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** One line of the report. */
export interface Figure {
  measure: string;
  unit: string;
  /** One for each round. */
  values: number[];
  /** Measured in the same rounds, in turns. */
  references?: number[];
  /** The most that the ratio may be, or the value itself where there is no reference. */
  aim?: number;
}

export function ratios({ values, references }: Figure): number[] | undefined {
  return references && values.map((value, round) => value / (references[round] ?? NaN));
}

export function meetsAim(figure: Figure): boolean {
  return median(ratios(figure) ?? figure.values) <= (figure.aim ?? Infinity);
}

/** `median (least–most)`. */
export function spread(values: readonly number[]): string {
  const short = (value: number): string => String(Number(value.toPrecision(3)));
  const range = values.length > 1 ? ` (${short(Math.min(...values))}–${short(Math.max(...values))})` : '';
  return short(median(values)) + range;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}
