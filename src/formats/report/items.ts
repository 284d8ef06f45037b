import { citePlace } from '../../core/finding.js';
import { sha256, shortened } from '../../core/text.js';
import type { Item } from './model.js';
import { issueKey, type KeyKind, type KeyParts } from './vocabulary.js';

const KEY_PART_LENGTH = 160;

type KeyWords = { [Part in keyof KeyParts]?: string | null | undefined };

/** Makes the function that gives out one report's issue keys, from a key or from words. No two are the same. */
export function issueKeys(): (kind: KeyKind, given: string | KeyWords) => string {
  const uses = new Map<string, number>();
  return (kind, given) => {
    const wanted = typeof given === 'string' ? given : keyFromWords(kind, given);
    let key = wanted;
    while (uses.has(key)) {
      uses.set(wanted, (uses.get(wanted) ?? 1) + 1);
      key = `${wanted} (instance ${uses.get(wanted)})`;
    }
    uses.set(key, 1);
    return key;
  };
}

function keyFromWords(kind: KeyKind, { entry, contract, effect }: KeyWords): string {
  return issueKey(kind, {
    entry: shortened(entry ?? 'the change', KEY_PART_LENGTH),
    contract: shortened(contract ?? 'as the reviewer expects', KEY_PART_LENGTH),
    effect: shortened(effect ?? '', KEY_PART_LENGTH),
  });
}

/** The format leaves the scope fingerprint's recipe open. Ours is the hash of the git trees on either side. */
export function treesFingerprint(oldTree: string, newTree: string): string {
  return `sha256:${sha256(`${oldTree} ${newTree}`)}`;
}

export function formatPlace({ path, line }: Pick<Item, 'path' | 'line'>): string {
  return path === null ? 'no file named' : citePlace(path, line);
}
