import { readCase } from '../../../cases/find-case.js';
import { readHistory } from '../../../cases/related-cases.js';
import type { Case, CaseName, Finding } from '../../../core/case.js';
import { findingNamed, ranked } from '../../../core/finding.js';
import { inline } from '../../../core/markdown.js';
import { countProofs, nameProof, proofMarkdown } from '../../../core/proof-view.js';
import { type FindingView, findingView } from '../../../core/public-views.js';
import { proofStatus } from '../../../core/reproduction.js';
import type { Ending } from '../../../core/run.js';
import { viewLedger } from '../../../ledger/view.js';
import { writeFeedback } from '../../../verdicts/feedback.js';
import { type InTheWay, showForSubject } from '../../../verdicts/in-the-way.js';
import { readStanding } from '../../../verdicts/read-standing.js';
import type { Config } from '../../../workspace/config.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { StepResult } from '../../runner/proceed.js';
import type { Request } from '../flow/contract.js';
import { keepReproductions } from './keep.js';
import { readCurrentChange } from './revisions.js';

/** What `prove` reports, beside the fields of any run. */
export interface ProofReport extends InTheWay {
  /** Those that were named; or else all that are open or have a proof. Ranked. */
  findings: FindingView[];
  /** The files that `--keep` put in the checkout. */
  kept: string[];
}

/** Says where the findings now stand, after keeping their reproductions if that was asked. */
export async function reportProofs(
  workspace: Workspace,
  config: Config,
  name: CaseName,
  request: Request,
): Promise<Ending> {
  const view = viewLedger(workspace.store);
  const kase = readCase(view, name);
  const shown = ranked(request.named.length > 0 ? findNamed(kase, request.named) : kase.findings.filter(isOfInterest));
  const kept = request.keep ? keepReproductions(workspace, shown) : [];
  if (config.feedback !== 'off') await writeFeedback(workspace, kase);

  const subject = await readCurrentChange(workspace, kase);
  const standing = await readStanding(workspace, config, subject, readHistory(workspace, view, subject, kase));
  const ok = !standing.obstacles.some((obstacle) => 'finding' in obstacle && obstacle.kind !== 'answered');
  const report: ProofReport = {
    findings: shown.map((finding) => findingView(kase, finding)),
    kept,
    // After an edit the next step is usually a review, but not while we know of findings that still need work.
    ...showForSubject(workspace, kase, subject, ok ? standing : { obstacles: standing.obstacles }),
  };
  return { ok, text: renderReport(report), data: { ...report } };
}

export function findNamed(kase: Case, names: string[]): Finding[] {
  return [...new Set(names.map((name) => findingNamed(kase, name)))];
}

function isOfInterest(finding: Finding): boolean {
  return finding.state === 'open' || finding.disputed || proofStatus(finding) !== 'unproven';
}

function renderReport({ findings, kept }: ProofReport): string {
  return [
    `**Proof: ${countProofs(findings)}**`,
    ...findings.flatMap((finding) => [
      `**${finding.id}** (${finding.severity}, ${nameProof(finding)}) ${inline(finding.title)}`,
      ...proofMarkdown(finding),
    ]),
    ...(kept.length > 0 ? [`Kept in the checkout, unstaged: ${kept.map(inline).join(', ')}`] : []),
  ].join('\n\n');
}

/** Whether a run's result is the end of `prove`, and so has its report. */
export function hasProofReport(result: StepResult): result is StepResult & ProofReport {
  return result.workflow === 'prove' && result.step.kind === 'done';
}
