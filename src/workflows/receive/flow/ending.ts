import type { Disposition } from '../../../core/answer.js';
import { inline } from '../../../core/markdown.js';
import { isDismissed, isUndecided } from '../../../core/ruling.js';
import type { Ending } from '../../../core/run.js';
import { counted } from '../../../core/text.js';
import type { Intake } from './contract.js';
import { describeProof, type Resolution, type RuledFinding } from './model.js';

/** What is recorded on the finding. */
export function toDisposition(finding: RuledFinding): Extract<Disposition, { workflow: 'receive' }> {
  const { report_id: item, verdict, action, implementation, evidence, proof } = finding;
  const story = finding.change ? `Before: ${evidence}\nThe change: ${finding.change.summary}` : evidence;
  const text = `${describeOutcome(finding)}. ${story}`;
  return { workflow: 'receive', item, verdict, action, implementation, evidence, proof, text };
}

export function buildEnding(resolution: Resolution, labels: string[], intake: Intake): Ending {
  const { status, findings, chains, fixReview, risks, git } = resolution;
  const { source } = intake;
  const review = typeof fixReview === 'string' ? null : intake.post_review;
  const delegates = resolution.verifiers
    .slice(1)
    .map(({ id, agent }) => `${id} ${agent ? `by ${inline(agent)}` : 'by the author too, so not independent'}`);
  const blocked = chains.filter(({ gap }) => gap !== null).length;
  const tally = `${counted(findings.length, 'item')} on ${counted(chains.length, 'execution chain')}${blocked ? ` (${blocked} blocked)` : ''}`;
  const lines = [
    `**${status}:** ${findings.length > 0 ? tally : 'the review has no open item'}.`,
    '',
    ...findings.flatMap((finding, index) => [
      `- ${finding.label}${labels[index] === finding.label ? '' : ` (the case's ${labels[index]})`} ${inline(finding.title)}`,
      `  ${inline(describeOutcome(finding))}.${finding.challenge ? ` Challenged: ${inline(finding.challenge.counterclaim).replace(/\.?$/, '.')}` : ''}${finding.next ? ` Next: ${inline(finding.next)}` : ''}`,
    ]),
    ...risks.map(({ id, risk, next }) => `- ${id}: ${inline(risk)}\n  ${inline(next)}`),
    '',
    `Verifiers: ${['the author', ...delegates].join(', ')}.`,
    `Review of the fixes: ${review ? inline(review.path) : `none, as ${fixReview}`}.`,
    `Not staged: ${counted(git.unstaged.length, 'changed file')}, ${counted(git.untracked.length, 'new file')}.`,
    `Source: ${inline(source.path)}`,
    `Resolution: ${inline(intake.resolution.path)}`,
    ...(findings.length > 0 ? ['', 'The gate opens only on an approval, so have the change reviewed again.'] : []),
  ];
  return {
    text: lines.join('\n').replaceAll('\n\n\n', '\n\n'),
    ok: status === 'Resolved',
    data: {
      status,
      source_report: source.path,
      resolution_report: intake.resolution.path,
      post_review_report: review?.path ?? null,
      items: findings.map((finding, index) => {
        const { workflow: _, item: id, text: __, ...disposition } = toDisposition(finding);
        const { title, severity } = finding;
        return {
          id,
          finding: labels[index],
          foreign_id: finding.foreign_id ?? null,
          title,
          severity,
          ...disposition,
          challenge: finding.challenge,
          next: finding.next,
        };
      }),
      residual_risks: risks,
    },
  };
}

function describeOutcome({ verdict, action, implementation: state, proof }: RuledFinding): string {
  if (proof) return `${verdict}, and ${describeProof(proof).replace(/\.$/, '')}`;
  if (isDismissed(verdict)) return verdict;
  if (state === 'Implemented') return `${verdict}, and changed but not verified`;
  const progress = isUndecided(verdict) || state === action ? '' : `, ${state.toLowerCase()}`;
  return `${verdict}: ${action.toLowerCase()}${progress}`;
}
