import { caseFor, readCase } from '../cases/find-case.js';
import { readHistory } from '../cases/related-cases.js';
import { type Case, slugKey } from '../core/case.js';
import { GainsayError } from '../core/errors.js';
import { type SubjectView, subjectView, type VerdictView, verdictView } from '../core/public-views.js';
import { explainNoVerdict } from '../core/round.js';
import type { Standing } from '../core/standing.js';
import { oneLine, shortened } from '../core/text.js';
import type { Store } from '../git/repository.js';
import { findNewDamage } from '../ledger/audit-new.js';
import { eventPath, LEDGER_REF, placeKey } from '../ledger/layout.js';
import { type LedgerView, viewLedger } from '../ledger/view.js';
import { chooseKind, describeSubject } from '../subjects/kinds.js';
import type { CurrentSubject } from '../subjects/material.js';
import { type Selector, selectorWords } from '../subjects/select.js';
import { type Config, loadConfig } from '../workspace/config.js';
import { type Context, openWorkspace, type Workspace } from '../workspace/workspace.js';
import { type ApprovalLimits, findApprovalLimits, NO_LIMITS } from './approval-limits.js';
import { type InTheWay, showInTheWay } from './in-the-way.js';
import { readStanding } from './read-standing.js';
import { type GatedSubject, gateStack } from './stack.js';
import { adviseIfUnreviewable } from './unreviewable.js';

export interface GateOptions extends Context, Selector {
  /** Read the repository's policy from this commit, in place of the work tree. */
  policyFrom?: string | undefined;
}

export interface GateResult extends InTheWay, ApprovalLimits {
  /** Whether an approval stands for exactly this content. */
  open: boolean;
  state: Standing['state'] | 'edited';
  /** Which state holds, and why, in a sentence. */
  message: string;
  case: string | null;
  subject: SubjectView;
  /** What was looked at, in a line. */
  description: string;
  /** The verdict that decides. */
  verdict: VerdictView | null;
  /** Whether a fetched ledger has that verdict. Null without a verdict or a repository. */
  synced: boolean | null;
  /** For `edited`: the paths of a change, or the lines of a document, that differ from what was reviewed. */
  changed: string[];
  /** For a stack, the layers that were looked at, from the top down. Empty for anything else. */
  layers: { description: string; case: string | null; open: boolean }[];
}

const CHANGES_SHOWN = 200;

/** Does an approval stand for the content as it is now? It only reads. */
export async function gate(options: GateOptions = {}): Promise<GateResult> {
  const workspace = openWorkspace(options);
  const config = await loadConfig(workspace, options.policyFrom);
  const { store } = workspace;
  const view = viewLedger(store);
  if (store.team?.signers) refuseIfTampered(store, view);
  const gateOne = async (selector: Selector): Promise<GatedSubject> => {
    const chosen = { ...options, ...selector };
    return chooseKind(workspace, chosen).read({ workspace, view, lasting: false }, chosen, (current) =>
      gateSubject(workspace, view, config, chosen, current),
    );
  };
  return gateStack({ store, view, gateOne }, options, await gateOne(options));
}

/** A signature cannot show that a later rejection was removed. Only the ledger's history can. */
function refuseIfTampered(store: Store, view: LedgerView): void {
  const [damaged] = findNewDamage(store, view.tips);
  if (!damaged) return;
  throw new GainsayError(
    'ledger-damaged',
    `The ledger's file ${oneLine(damaged.path)} is ${damaged.kind}, so under policy.signers no gate opens. Run "gainsay fsck --repair".`,
  );
}

async function gateSubject(
  workspace: Workspace,
  view: LedgerView,
  config: Config,
  options: GateOptions,
  current: CurrentSubject,
): Promise<GatedSubject> {
  const { subject } = current;
  const standing = await readStanding(workspace, config, subject, readHistory(workspace, view, subject));
  const open = standing.state === 'approved';
  const ownCase = 'kase' in standing ? standing.kase : standing.obstacles.find((one) => 'finding' in one)?.kase;
  const cited = 'verdict' in standing ? standing : null;
  const usualCase = open ? null : readCase(view, caseFor(workspace, view, subject, {})).label;
  const result: GateResult = {
    open,
    state: standing.state,
    message: explain(standing),
    case: 'kase' in standing ? standing.kase.label : null,
    subject: subjectView(subject),
    description: describeSubject(workspace, subject),
    verdict: cited && verdictView(cited.kase, cited.verdict),
    synced: cited && workspace.repo && isSynced(view, cited.kase, cited.verdict.id),
    changed: [],
    layers: [],
    ...showInTheWay(standing, {
      subject: selectorWords(options),
      ownCase: ownCase?.label ?? null,
      usualCase,
    }),
    ...(cited && open ? findApprovalLimits(workspace, view, cited) : NO_LIMITS),
  };
  if (standing.state !== 'never-reviewed') return { subject, result };
  const advice = usualCase ? await adviseIfUnreviewable(workspace, config, current, options, usualCase) : null;
  return { subject, result: { ...result, next: advice ?? result.next, ...(await editedSince(view, current)) } };
}

function explain(standing: Standing): string {
  if (standing.state === 'never-reviewed') return 'This content was never reviewed.';
  const { label } = standing.kase;
  if (standing.state === 'damaged')
    return `The record of case ${label} cannot be trusted. ${standing.kase.problems[0]?.message}`;
  if (standing.state === 'inconclusive') {
    const { round } = standing;
    return `Round ${round.label} of case ${label} was inconclusive: ${explainNoVerdict(round) ?? 'it did not finish'}.`;
  }
  const { origin, message, signed_by, label: cycle } = verdictView(standing.kase, standing.verdict);
  const source = `by ${origin}, in cycle ${cycle} of case ${label}`;
  if (standing.state === 'blocked')
    return `It was approved ${source}, but that approval does not cover all that is in the way.`;
  if (standing.state === 'insufficient') {
    const lost = standing.obstacles.find((one) => one.kind === 'lost-event')?.kase.label;
    const shortfall =
      standing.obstacles.find((one) => 'shortfall' in one)?.shortfall ??
      `a quarantined event of case ${lost} may have been a rejection, so a person must approve it again`;
    return `It was approved ${source}, but ${shortfall}.`;
  }
  const words = message ? ` "${shortened(oneLine(message), 200)}"` : '';
  const signed = signed_by ? `, signed by ${oneLine(signed_by)}` : '';
  return `It was ${standing.state} ${source}${signed}.${words}`;
}

function isSynced(view: LedgerView, kase: Case, id: string): boolean {
  const fetched = new Set(view.tips.filter(({ ref }) => ref !== LEDGER_REF).map(({ commit }) => commit));
  return view
    .copies(kase.slug)
    .some(({ path, commit }) => path === eventPath(slugKey(kase.slug), id) && fetched.has(commit));
}

/** If something else was reviewed in this place, what has changed since. */
async function editedSince(view: LedgerView, current: CurrentSubject): Promise<Partial<GateResult>> {
  const kase = view.latest(placeKey(current.subject));
  const edits = kase?.subject && (await current.compareWith(kase.subject));
  if (!kase || !edits) return {};
  const message = `It was edited since review in case ${kase.label}: ${edits.summary}.`;
  return { state: 'edited', case: kase.label, message, changed: edits.changed.slice(0, CHANGES_SHOWN) };
}
