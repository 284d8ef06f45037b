import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isOwnerGone, OWNER_MARK, ownerMark } from '../ledger/owner.js';
import type { Workspace } from './workspace.js';

const NAME = new RegExp(`^gainsay-(${OWNER_MARK})-\\w{6}$`);

/** Runs `use` with a temporary folder. It also clears those that a killed run left behind. */
export async function withScratch<Result>(
  { env }: Workspace,
  use: (scratch: string) => Result | Promise<Result>,
): Promise<Result> {
  const parent = realpathSync(env.TMPDIR || tmpdir());
  for (const name of readdirSync(parent)) {
    const mark = NAME.exec(name)?.[1];
    const stats = mark && lstatSync(join(parent, name), { throwIfNoEntry: false });
    if (stats && stats.uid === (process.getuid?.() ?? 0) && isOwnerGone(mark, stats.mtimeMs))
      remove(join(parent, name));
  }
  const scratch = mkdtempSync(join(parent, `gainsay-${ownerMark()}-`));
  try {
    return await use(scratch);
  } finally {
    remove(scratch);
  }
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 2 });
  } catch {
    // A reviewer may have left a file that cannot be deleted. That is no reason to fail the command.
  }
}
