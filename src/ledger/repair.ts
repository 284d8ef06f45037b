import { FORMAT_VERSION } from '../core/events.js';
import { counted } from '../core/text.js';
import { readIdentity, type Store } from '../git/repository.js';
import type { DamagedFile } from './audit.js';
import { commitToLedger, formatAuthor } from './commit.js';
import { MARKER_CONTENT, QUARANTINE_SUFFIX, repairPath } from './layout.js';
import { listTips } from './view.js';

export type Remedy = 'restored' | 'quarantined';

export function remedyFor({ original }: DamagedFile): Remedy {
  return original ? 'restored' : 'quarantined';
}

/** Restores or quarantines each damaged file, in one commit with a record of what was done. */
export function repair(store: Store, faults: DamagedFile[]): Promise<void> {
  const author = readIdentity(store);
  const repaired = faults.map((one) => ({
    path: one.path,
    kind: one.kind,
    commits: one.commits,
    remedy: remedyFor(one),
  }));
  const record = { v: FORMAT_VERSION, at: new Date().toISOString(), by: formatAuthor(author), repaired };
  const content = `${JSON.stringify(record)}\n`;
  const files = [
    ...faults.map(({ path, original }) =>
      original ? { path, ...original } : { path: path + QUARANTINE_SUFFIX, content: MARKER_CONTENT },
    ),
    { path: repairPath(content), content },
  ];
  const message = `Repair ${counted(faults.length, 'file')}`;
  return commitToLedger(store, () => {
    const [tip] = listTips(store);
    return { commit: { parents: tip ? [tip.commit] : [], files, message, author }, result: undefined };
  });
}
