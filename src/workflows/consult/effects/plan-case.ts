import { basename, join } from 'node:path';
import { caseFor, readCase } from '../../../cases/find-case.js';
import { record } from '../../../cases/record.js';
import { readHistory } from '../../../cases/related-cases.js';
import { canBlock } from '../../../core/blocking.js';
import type { Finding } from '../../../core/case.js';
import { findDecisionToFollow, isStandIn, ranked, summarizeFinding } from '../../../core/finding.js';
import { describeObstacle } from '../../../core/obstacle-text.js';
import { awaitsReview } from '../../../core/obstacles.js';
import { slugify } from '../../../core/text.js';
import type { Draft } from '../../../ledger/append.js';
import { viewLedger } from '../../../ledger/view.js';
import { makeDocument } from '../../../subjects/document/read-document.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import { writeFeedback } from '../../../verdicts/feedback.js';
import { readStanding } from '../../../verdicts/read-standing.js';
import { policyFor } from '../../../workspace/config.js';
import { storedPath } from '../../../workspace/files.js';
import type { EffectHandlers, RunContext } from '../../runner/driver.js';
import type { ConsultEffects, FindingAnswer } from '../flow/contract.js';
import { toPlanFinding } from '../flow/score.js';
import type { Consultation } from '../flow/state.js';
import { consultationFolder, PLAN } from './folder.js';
import { restorePlan } from './original-plan.js';

type Handlers = EffectHandlers<ConsultEffects>;

/**
 * The plan as a subject, and its case: that of the user's own file if they brought one, else `plan-SLUG`. The case is
 * in the repository's ledger, or outside a repository in the consultation's own.
 */
export function findPlanCase({ workspace: own, run }: Pick<RunContext, 'workspace' | 'run'>, plan: string) {
  const workspace = { ...own, store: own.repo ?? own.store };
  const folder = consultationFolder(own);
  const { origin } = run.input as Consultation;
  const path = storedPath(workspace, origin?.path ?? join(folder, PLAN));
  // A verdict must be for the file as it really is, and not for the masked and renamed copy that reviewers read.
  const document = makeDocument(path, restorePlan(own, plan, origin));
  const view = viewLedger(workspace.store);
  const naming = origin ? {} : { case: slugify(`plan ${basename(folder)}`) };
  const target = caseFor(workspace, view, document.subject, naming);
  const kase = readCase(view, target);
  return { workspace, document, target, kase, history: readHistory(workspace, view, document.subject, kase) };
}

export const inspectCase: Handlers['inspectCase'] = async ({ plan }, context) => {
  const { workspace, document, kase, history } = findPlanCase(context, plan);
  const policy = policyFor(context.config, document.subject);
  const { state, obstacles } = await readStanding(workspace, context.config, document.subject, history);
  const open = ranked(kase.findings.filter((one) => (one.state === 'open' || one.disputed) && !onlySumsUp(one)));
  return {
    label: workspace.repo && kase.events.length > 0 ? kase.label : null,
    lastOutcome: kase.rounds.at(-1)?.outcome ?? null,
    open: open.map((finding) => ({
      ...toPlanFinding(finding),
      needsPerson: finding.awaitsPerson || finding.disputed,
      blocks: canBlock(finding, policy.block_on),
    })),
    decided: kase.findings.flatMap((finding) => {
      const decision = findDecisionToFollow(finding);
      return decision ? { title: summarizeFinding(finding).title, text: decision.text } : [];
    }),
    gateOpen: state === 'approved',
    // The handoff says in its own words that no review has approved the final text.
    obstacles: obstacles
      .filter((obstacle) => !awaitsReview(obstacle))
      .map((obstacle) => describeObstacle(obstacle, kase.label)),
  };
};

/** A request for changes that lists only minor findings gets a stand-in, which adds nothing to them. */
function onlySumsUp(finding: Finding): boolean {
  return isStandIn(finding) && finding.claims.every(({ position }) => position > 1);
}

export const answerFindings: Handlers['answerFindings'] = async (answers, context) => {
  const { workspace, target } = findPlanCase(context, '');
  const kase = await record(workspace, (transaction) => {
    const draft = transaction.draft(target);
    for (const answer of answers) addAnswer(draft, answer);
    const open = draft.kase.findings.filter(({ state }) => state === 'open');
    const text = 'Each finding that the reviewer listed has been answered.';
    if (open.every(onlySumsUp)) for (const { id } of open) addAnswer(draft, { finding: id, kind: 'applied', text });
    return draft.kase;
  });
  if (context.config.feedback !== 'off') await writeFeedback(workspace, kase);
};

function addAnswer(draft: Draft, given: FindingAnswer): void {
  const { finding, kind, text } = given;
  const known = draft.kase.findings.find(({ id }) => id === finding);
  if (!known || (known.state !== 'open' && !known.disputed)) return;
  const respond = (answer: 'addressed' | 'deferred') =>
    draft.add({ type: 'finding.answered', finding, disposition: { workflow: 'respond', answer, text } });
  if (kind === 'applied') respond('addressed');
  else if (known.awaitsPerson) decideByAnswer(draft, finding, { text, via: given.via });
  else if (kind === 'risk-accepted') respond('deferred');
}
