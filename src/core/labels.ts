import { GainsayError } from './errors.js';

interface Labelled {
  id: string;
  label: string;
}

const SUFFIX_LENGTH = 6;

/** Gives a suffix to each label that two clones allocated offline. */
export function suffixClashes(items: Labelled[]): void {
  const uses = new Map<string, number>();
  for (const { label } of items) uses.set(label.toLowerCase(), (uses.get(label.toLowerCase()) ?? 0) + 1);
  for (const item of items) {
    if (uses.get(item.label.toLowerCase()) !== 1) item.label += `@${item.id.slice(0, SUFFIX_LENGTH)}`;
  }
}

export function withoutSuffix(label: string): string {
  return label.replace(/@[0-9a-f]+$/i, '');
}

/** The item with this label or id, or null. The short form of a clashing label is refused. */
export function byLabel<Item extends Labelled>(items: Item[], name: string): Item | null {
  const wanted = name.normalize('NFC').toLowerCase();
  const matches = items.filter(({ id, label }) => {
    const short = withoutSuffix(label).normalize('NFC').toLowerCase();
    return [id, short, `${short}@${id.slice(0, SUFFIX_LENGTH)}`].includes(wanted);
  });
  if (matches.length <= 1) return matches[0] ?? null;
  const labels = matches.map(({ label }) => label).join(', ');
  throw new GainsayError('ambiguous-label', `Two clones each made a "${name}". Name one of: ${labels}.`);
}

export function nextNumber(taken: number[]): number {
  return taken.reduce((highest, number) => Math.max(highest, number), 0) + 1;
}
