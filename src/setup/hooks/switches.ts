import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Store } from '../../git/repository.js';
import { replaceFile } from '../../ledger/whole-file.js';

/**
 * A hook acts only in a repository whose git folder has its file. Agents' settings and `core.hooksPath` are shared by
 * many repositories, and a committed hook by a whole team.
 */
export const SWITCHES = { 'pre-push': 'gainsay/pre-push-hook', stop: 'gainsay/stop-hook', plan: 'gainsay/plan-hook' };
export type HookName = keyof typeof SWITCHES;

export function switchPath({ commonDir }: Store, hook: HookName): string {
  return join(commonDir, SWITCHES[hook]);
}

const REVISIONS_REMEMBERED = 500;

/** Notes in the hook's file that it asks for a review of this revision. False if it has done so before. */
export function noteFirstRequest(store: Store, hook: HookName, digest: string): boolean {
  const file = switchPath(store, hook);
  const asked = readFileSync(file, 'utf8').split('\n');
  if (asked.includes(digest)) return false;
  replaceFile(file, [digest, ...asked].slice(0, REVISIONS_REMEMBERED).join('\n'));
  return true;
}
