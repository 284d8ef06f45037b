import type { Disposition } from '../../../core/answer.js';
import { fenced, inline } from '../../../core/markdown.js';
import { isDismissed, isUndecided } from '../../../core/ruling.js';
import type { Ending } from '../../../core/run.js';
import { counted, paragraphs, shortened } from '../../../core/text.js';
import type { Intake } from './contract.js';
import { currentSeverity, describeFixProof, listChains, type Resolution, type RuledFinding } from './model.js';
import { writeReply } from './reply.js';

/** The report and the JSON list every unclaimed part, whole. */
const UNCLAIMED_SHOWN = 10;
const UNCLAIMED_LENGTH = 160;

/** What is recorded on the finding. */
export function toDisposition(finding: RuledFinding): Extract<Disposition, { workflow: 'receive' }> {
  const { report_id: item, verdict, action, implementation, evidence, proof, change, decision } = finding;
  const story = change ? `Before: ${evidence}\nThe change: ${change.summary}` : evidence;
  const text = `${describeOutcome(finding)}. ${story}${decision ? `\nA person had decided: ${decision}` : ''}`;
  return { workflow: 'receive', item, verdict, action, implementation, evidence, proof, text };
}

export function buildEnding(resolution: Resolution, intake: Intake): Ending {
  const { status, findings, fixReview, risks, unclaimed } = resolution;
  const reply = writeReply(findings);
  const text = paragraphs(
    `**${status}:** ${describeTally(findings)}.`,
    [
      ...findings.map(describeFinding),
      ...risks.map(({ id, risk, next }) => `- ${id}: ${inline(risk)}\n  ${inline(next)}`),
    ].join('\n'),
    describeUnclaimed(unclaimed),
    describeRun(resolution, intake),
    reply && `A reply to send back:\n\n${fenced(reply, 'markdown')}`,
    findings.length > 0 && 'The gate opens only on an approval, so have the change reviewed again.',
  );
  return {
    text,
    ok: status === 'Resolved',
    data: {
      status,
      source_report: intake.source.path,
      resolution_report: intake.resolution.path,
      post_review_report: typeof fixReview === 'string' ? null : intake.post_review.path,
      items: findings.map(toJson),
      residual_risks: risks,
      unclaimed,
      reply,
    },
  };
}

function toJson(finding: RuledFinding): object {
  const { label, report_id, foreign_id = null, title, evidence, proof, challenge, next } = finding;
  const { verdict, action, implementation } = finding;
  const names = { id: label, finding: label, report_id, foreign_id };
  const severity = currentSeverity(finding);
  return { ...names, title, severity, verdict, action, implementation, evidence, proof, challenge, next };
}

function describeTally(findings: RuledFinding[]): string {
  if (findings.length === 0) return 'the review has no open finding';
  const chains = listChains(findings);
  const blocked = chains.filter(({ gap }) => gap !== null).length;
  return `${counted(findings.length, 'finding')} on ${counted(chains.length, 'execution chain')}${blocked ? ` (${blocked} blocked)` : ''}`;
}

function describeFinding(finding: RuledFinding): string {
  const { label, title, challenge, next, remedy, text } = finding;
  const details = [
    `${describeOutcome(finding)}.`,
    remedy && text,
    challenge && `Challenged: ${challenge.counterclaim.replace(/\.?$/, '.')}`,
    next && `Next: ${next}`,
  ];
  return `- ${label} ${inline(title)}\n  ${inline(details.filter(Boolean).join(' '))}`;
}

function describeOutcome({ verdict, action, implementation, proof }: RuledFinding): string {
  if (proof) return `${verdict}, and ${describeFixProof(proof).replace(/\.$/, '')}`;
  if (isDismissed(verdict)) return verdict;
  if (implementation === 'Implemented') return `${verdict}, and changed but not verified`;
  const progress = isUndecided(verdict) || implementation === action ? '' : `, ${implementation.toLowerCase()}`;
  return `${verdict}: ${action.toLowerCase()}${progress}`;
}

function describeUnclaimed(parts: string[]): string {
  const lines = parts.slice(0, UNCLAIMED_SHOWN).map((part) => `- ${inline(shortened(part, UNCLAIMED_LENGTH))}`);
  if (parts.length > UNCLAIMED_SHOWN) lines.push(`- ${parts.length - UNCLAIMED_SHOWN} more, in the resolution`);
  return parts.length > 0
    ? `Unclaimed, so nothing was done about these parts of the review:\n\n${lines.join('\n')}`
    : '';
}

function describeRun({ verifiers, fixReview, git }: Resolution, intake: Intake): string {
  const delegates = verifiers
    .slice(1)
    .map(({ id, agent }) => `${id} ${agent ? `by ${inline(agent)}` : 'by the author too, so not independent'}`);
  return [
    `Independent verifiers: ${delegates.join(', ') || 'none, so only the author checked the claims'}.`,
    `Review of the fixes: ${typeof fixReview === 'string' ? `none, as ${fixReview}` : inline(intake.post_review.path)}.`,
    `Unstaged in your work tree: ${counted(git.unstaged.length, 'changed file')}, ${counted(git.untracked.length, 'new file')}.`,
    `Source: ${inline(intake.source.path)}`,
    `Resolution: ${inline(intake.resolution.path)}`,
  ].join('\n');
}
