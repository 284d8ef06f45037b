import { readingSchema } from '../../../core/review.js';
import { isDismissed } from '../../../core/ruling.js';
import reviewerPrompt from '../../../review/prompts/reviewer.md?raw';
import { readReply } from '../../../review/read/read-reply.js';
import { REPLY_SCHEMA } from '../../../review/read/schema.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/review-fixes.md?raw';
import { act, type Intake, type LinkedClaim } from './contract.js';
import { fileFindings } from './file-findings.js';
import type { Work } from './implement.js';
import { chainMaterial, describeClaim, material } from './material.js';
import {
  currentSeverity,
  type FixReview,
  type IncomingFinding,
  isSecurityCritical,
  type RuledFinding,
} from './model.js';
import { agentName } from './verifiers.js';

/** The one review of the fixes, or why there is none. It is asked for and read as any reviewer's reply is. */
export function* reviewFixes(findings: RuledFinding[], work: Work, intake: Intake): Flow<FixReview | string> {
  const changed = findings.filter(({ change }) => change);
  const reason = whyNoReview(changed, work, intake);
  if (reason) return reason;
  const earlier = findings.filter(({ key, change, verdict }) => key && (change || isDismissed(verdict)));
  const { tree } = work.state;
  const { patch, at } = yield* act('diff', { from: intake.start.tree, to: tree });
  const { result: reading, actor } = yield* assign({
    name: 'post-review',
    title: 'Reviewing the fixes',
    role: 'independent',
    access: 'read',
    prompt: `${reviewerPrompt}\n${prompt}`,
    material: [
      { title: 'The change', text: patch },
      ...material("Earlier findings, with the author's answers", earlier.map(describeAnswered)),
      ...chainMaterial(changed),
      ...material("The implementer's discoveries", work.discoveries),
    ],
    schema: readingSchema,
    reply: { schema: REPLY_SCHEMA, read: readReply },
    check: ({ error }) => (error ? [error] : []),
  });
  const reviewer = agentName(actor) ?? 'the host';
  const claims = (yield* act('link-claims', { reading, reviewer, earlier })).map((claim) => {
    const repeated = earlier.find(({ id }) => id === claim.repeats);
    return { claim, repeated, dismissed: repeated && isDismissed(repeated.verdict) ? repeated : null };
  });
  // A dismissed finding reopens only on a concrete change, which here is code that the fixes wrote.
  const standing = claims.filter(({ claim, dismissed }) => !dismissed || claim.on_new_code);
  const raised = yield* fileFindings(
    intake.post_review.id,
    standing.map(({ claim, repeated }) => ({
      ...toIncoming(claim, repeated, reviewer),
      identity: `${intake.post_review.id}\n${claim.title}`,
    })),
  );
  const repeated = [...new Set(claims.flatMap(({ dismissed }) => dismissed ?? []))].map((one) => {
    const index = standing.findIndex(({ dismissed }) => dismissed === one);
    const { path, quote } = standing[index]?.claim ?? {};
    const as = raised[index]?.report_id;
    const delta = { kind: 'code', ref: `the fix in ${path}`, change: `it now has ${quote}` } as const;
    return { earlier: one, reopened: as ? { as, delta } : null };
  });
  return { at, reviewer, tree, findings: raised, repeated };
}

function describeAnswered(finding: RuledFinding): object {
  return { ...describeClaim(finding), verdict: finding.verdict, answer: finding.change?.summary ?? finding.evidence };
}

function whyNoReview(changed: RuledFinding[], work: Work, { source, independent }: Intake): string | null {
  if (source.parent) return 'the source is generation 1, which is terminal';
  if (changed.length === 0) return 'nothing was changed';
  if (work.incident) return 'the run was stopped';
  const serious = changed.some((one) => currentSeverity(one) === 'blocker' || isSecurityCritical(one));
  if (!serious && !work.reviewReason && work.discoveries.length === 0) {
    return 'no blocker or security-critical chain was changed, and the implementer raised no doubt';
  }
  return independent ? null : 'one would have helped, but no independent model is configured';
}

/** A repeated finding keeps its issue key, by which a later resolution knows it. */
function toIncoming(claim: LinkedClaim, repeated: RuledFinding | undefined, reviewer: string): IncomingFinding {
  const { severity, title, why, fix, path, line } = claim;
  const text = [why, fix && `Suggested: ${fix}`].filter(Boolean).join('\n');
  const { kind = 'defect', key } = repeated ?? {};
  return { kind, severity, title, text, path, line, reviewers: [reviewer], key };
}
