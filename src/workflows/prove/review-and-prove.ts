import { GainsayError } from '../../core/errors.js';
import { resumeStep } from '../../core/next-step.js';
import type { ReviewOptions } from '../../review/prepare/prepare-review.js';
import type { ReviewResult } from '../../review/result.js';
import { reviewIn } from '../../review/review.js';
import { openWorkspace } from '../../workspace/workspace.js';
import type { StepResult } from '../runner/proceed.js';
import type { RunOptions } from '../runner/session.js';

export interface ReviewAndProveOptions extends ReviewOptions, Pick<RunOptions, 'author' | 'person' | 'namesOnly'> {
  /** Whether to have the round's blocking findings reproduced. By default the `prove` setting. */
  prove?: boolean | undefined;
}

export interface ReviewAndProveResult extends ReviewResult {
  /** The task that waits for the host, when it is the one to write the reproductions. */
  proving?: StepResult;
}

/** Holds a round, and then has its findings reproduced. The round is recorded by then, so a failure to prove is only a warning. */
export async function reviewAndProve(options: ReviewAndProveOptions): Promise<ReviewAndProveResult> {
  const workspace = openWorkspace(options);
  const { result, config, readAgain } = await reviewIn(workspace, options);
  if (result.subject.kind !== 'change' || result.findings.length + result.earlier.length === 0) return result;
  if (!(options.prove ?? config.prove)) return result;

  const { proveNewFindings } = await import('./command.js');
  const proved = await proveNewFindings({ ...options, case: result.case }).catch((error) => {
    if (!(error instanceof GainsayError) || options.signal?.aborted) throw error;
    workspace.warn(`The findings were not all reproduced. ${error.message}`);
    return null;
  });
  return {
    ...(await readAgain()),
    warnings: [...new Set([...workspace.warnings, ...(proved?.warnings ?? [])])],
    ...(proved && proved.step.kind !== 'done' && { proving: proved, next: resumeStep(result.case, 'prove') }),
  };
}
