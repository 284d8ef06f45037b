import { join } from 'node:path';
import type { Store } from '../../git/repository.js';

/**
 * A hook acts only in a repository whose git folder has its file. Agents' settings and `core.hooksPath` are shared by
 * many repositories, and a committed hook by a whole team.
 */
export const SWITCHES = { 'pre-push': 'gainsay/pre-push-hook', stop: 'gainsay/stop-hook' };
export type HookName = keyof typeof SWITCHES;

export function switchPath({ commonDir }: Store, hook: HookName): string {
  return join(commonDir, SWITCHES[hook]);
}
