import type { Severity } from '../../core/review.js';
import { sha256, shortened } from '../../core/text.js';
import type { Entry, Item } from './model.js';
import { issueKey, type KeyParts } from './vocabulary.js';

/** A finding or a test gap from any source. What it lacks of an id and a key is made for it. */
export interface ItemDraft extends Pick<Item, 'title' | 'text' | 'path' | 'line' | 'origins'>, Partial<KeyParts> {
  kind: 'finding' | 'test-gap';
  severity: Severity;
  id?: string;
  key?: string | null | undefined;
}

const KEY_PART_LENGTH = 160;

/** Items in the drafts' order, numbered by kind, no two with the same key. */
export function numbered(drafts: ItemDraft[]): Item[] {
  const counts = { finding: 0, 'test-gap': 0 };
  const uses = new Map<string, number>();
  return drafts.map((draft) => {
    const { kind, severity, title, text, path, line, origins } = draft;
    const wanted = draft.key ?? itemKey(draft);
    let key = wanted;
    while (uses.has(key)) {
      uses.set(wanted, (uses.get(wanted) ?? 1) + 1);
      key = `${wanted} (instance ${uses.get(wanted)})`;
    }
    uses.set(key, 1);
    return {
      id: draft.id ?? `${kind === 'finding' ? 'F' : 'T'}${++counts[kind]}`,
      kind,
      // The format has no question among test gaps.
      severity: kind === 'test-gap' && severity === 'question' ? 'minor' : severity,
      key,
      title,
      text,
      path,
      line,
      origins,
    };
  });
}

export function itemKey({ kind, entry, contract, effect, path, title }: ItemDraft): string {
  return issueKey(kind === 'finding' ? 'behavior' : kind, {
    entry: shortened(entry ?? path ?? 'the change', KEY_PART_LENGTH),
    contract: shortened(contract ?? 'as the reviewer expects', KEY_PART_LENGTH),
    effect: shortened(effect ?? title, KEY_PART_LENGTH),
  });
}

/** An uncovered area, or a fault of the review itself. */
export function unkeyed(item: Pick<Item, 'id' | 'title' | 'text' | 'origins'> & { kind: 'area' | 'intake' }): Item {
  return { ...item, severity: null, key: null, path: null, line: null };
}

/** The format leaves the scope fingerprint's recipe open. Ours is the hash of the git trees on either side. */
export function treesFingerprint(oldTree: string, newTree: string): string {
  return `sha256:${sha256(`${oldTree} ${newTree}`)}`;
}

export function ownedFiles({ plan }: Entry): string[] {
  return plan ? [...new Set([...plan.files, ...plan.test_files])] : [];
}

export function formatPlace({ path, line }: Item): string {
  return path === null ? 'no file named' : `${path}${line === null ? '' : `:${line}`}`;
}
