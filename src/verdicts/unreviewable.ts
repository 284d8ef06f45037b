import { type NextStep, unreviewableStep } from '../core/next-step.js';
import type { CurrentSubject } from '../subjects/material.js';
import { hasBinaryName } from '../subjects/rules/file-kinds.js';
import { isSelected, selectorWords } from '../subjects/select.js';
import type { Config } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';
import type { GateOptions } from './gate.js';
import { readIgnoreList } from './ignored-files.js';

/** A change with more files than this is assumed to have one that a reviewer can read, unless their names say not. */
const FILES_CHECKED = 20;

/** The next step for a change that `review` would refuse, as when it is only an image. Null for any other subject. */
export async function adviseIfUnreviewable(
  workspace: Workspace,
  config: Config,
  { subject, hasNothingToSend }: CurrentSubject,
  options: GateOptions,
  caseLabel: string,
): Promise<NextStep | null> {
  if (subject.kind !== 'change') return null;
  if (subject.paths.length > FILES_CHECKED && !subject.paths.every(({ path }) => hasBinaryName(path))) return null;
  if (!(await hasNothingToSend?.(await readIgnoreList(workspace, config, subject)))) return null;
  // `verdict` takes no pull request, and with no flag it would not know which change is meant.
  const base = isSelected(options) ? options.base : subject.base_name;
  const words = selectorWords({ ...options, pr: undefined, base });
  return unreviewableStep(caseLabel, subject.base === null ? ['--staged'] : words);
}
