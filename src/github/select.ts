import { GainsayError } from '../core/errors.js';
import { isSelected, type Selector } from '../subjects/select.js';
import type { Workspace } from '../workspace/workspace.js';
import { openPull, type Pull } from './open.js';

/** A pull request as a change: its head against its base, under the base's policy, whatever is checked out. */
export async function selectPull(
  workspace: Workspace,
  options: Selector & { pr: number; policyFrom?: string | undefined },
): Promise<{ pull: Pull; selection: { commit: string; base: string; policyFrom: string } }> {
  if (isSelected(options)) {
    throw new GainsayError(
      'usage',
      '--pr chooses the change and its base. Drop the file, --staged, --base or --commit.',
    );
  }
  const pull = await openPull(workspace, options.pr);
  const { head, base } = pull.refs;
  return { pull, selection: { commit: head, base, policyFrom: options.policyFrom ?? base } };
}
