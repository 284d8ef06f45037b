import { type GateOptions, type GateResult, gate } from '../verdicts/gate.js';
import { openWorkspace } from '../workspace/workspace.js';
import { type PullView, pullView, selectPull } from './open.js';

/** Does an approval stand for a pull request's head? */
export async function gatePull(options: GateOptions & { pr: number }): Promise<GateResult & { pull: PullView }> {
  const { pull, selection } = await selectPull(openWorkspace(options), options);
  return { ...(await gate({ ...options, ...selection })), pull: pullView(pull) };
}
