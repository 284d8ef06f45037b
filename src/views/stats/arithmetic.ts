/** A proportion with its sample size. `share` is null for an empty sample. */
export interface Share {
  count: number;
  of: number;
  share: number | null;
}

const Z_95 = 1.96;

export function computeShare<Item>(sample: Item[], counts: (item: Item) => boolean): Share {
  const count = sample.filter(counts).length;
  return { count, of: sample.length, share: sample.length > 0 ? count / sample.length : null };
}

/** Wilson's 95% interval, which stays sensible for the small samples that most ledgers have. */
export function confidenceInterval({ of, share }: Share): [low: number, high: number] {
  if (share === null) return [0, 1];
  const weight = Z_95 ** 2 / of;
  const centre = (share + weight / 2) / (1 + weight);
  const reach = (Z_95 * Math.sqrt((share * (1 - share) + weight / 4) / of)) / (1 + weight);
  return [Math.max(0, centre - reach), Math.min(1, centre + reach)];
}

/** Rounded to nine places, to hide floating-point error. */
export function sum(values: number[]): number {
  return Number(values.reduce((total, value) => total + value, 0).toFixed(9));
}

/** The sum of the values that are known, or null if none is. */
export function knownSum(values: (number | null)[]): number | null {
  const known = values.filter((value) => value !== null);
  return known.length > 0 ? sum(known) : null;
}

export function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return middle.length > 0 ? sum(middle) / middle.length : null;
}
