import { openSandbox } from '../../proof/sandbox.js';
import type { Config } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Check } from './check.js';

/** Tries the sandbox for real. Reviews work without one, so its absence fails nothing. */
export async function checkSandbox(workspace: Workspace, { prove }: Pick<Config, 'prove'>): Promise<Check> {
  const check = { kind: 'sandbox', name: 'sandbox' } as const;
  const sandbox = await withScratch(workspace, (scratch) => openSandbox(workspace, scratch));
  if (sandbox.confine)
    return { ...check, state: 'ok', detail: 'a trial command ran, and could not read outside its folder', cure: null };
  return {
    ...check,
    state: prove ? 'warning' : 'absent',
    detail: '"gainsay prove" needs one to run reproductions',
    cure: sandbox.problem,
  };
}
