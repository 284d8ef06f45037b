import { requireCase } from '../../cases/find-case.js';
import { GainsayError } from '../../core/errors.js';
import { findingNamed } from '../../core/finding.js';
import { resumeStep } from '../../core/next-step.js';
import { type FindingView, findingView } from '../../core/public-views.js';
import { viewLedger } from '../../ledger/view.js';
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
  const { result, config } = await reviewIn(workspace, options);
  if (result.subject.kind !== 'change' || result.findings.length + result.earlier.length === 0) return result;
  if (!(options.prove ?? config.prove)) return result;

  const { proveNewFindings } = await import('./command.js');
  const proved = await proveNewFindings({ ...options, case: result.case }).catch((error) => {
    if (!(error instanceof GainsayError) || options.signal?.aborted) throw error;
    workspace.warn(`The findings were not all reproduced. ${error.message}`);
    return null;
  });
  const kase = requireCase(viewLedger(workspace.store), result.case);
  const refresh = ({ id }: FindingView): FindingView => findingView(kase, findingNamed(kase, id));
  const failing = proved?.in_the_way?.filter(({ kind }) => kind === 'reproduction-fails') ?? [];
  const others = result.in_the_way.filter(
    (one) => !failing.some(({ finding, case: name }) => one.finding === finding && one.case === name),
  );
  return {
    ...result,
    findings: result.findings.map(refresh),
    earlier: result.earlier.map(refresh),
    warnings: [...new Set([...workspace.warnings, ...(proved?.warnings ?? [])])],
    ...(failing.length > 0 && {
      in_the_way: [...failing, ...others],
      next: proved?.next ?? null,
      gate_open: false,
      dispute: false,
    }),
    ...(proved && proved.step.kind !== 'done' && { proving: proved, next: resumeStep(result.case, 'prove') }),
  };
}
