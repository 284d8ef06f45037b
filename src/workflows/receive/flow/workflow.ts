import type { Ending } from '../../../core/run.js';
import type { Entry, Item, Residual, Resolution } from '../../../formats/report/model.js';
import { isActionable, isUnfinished } from '../../../formats/report/vocabulary.js';
import { writeResolution } from '../../../formats/report/write/resolution.js';
import { recommend, writeReview } from '../../../formats/report/write/review.js';
import type { Flow } from '../../steps/step.js';
import { act, type Intake } from './contract.js';
import { buildEnding, toDisposition } from './ending.js';
import { approvedCommands, implement } from './implement.js';
import { judge, settleWithPerson } from './judge.js';
import { normalise } from './normalise.js';
import { postReview } from './post-review.js';
import { findProof, recorded } from './proof.js';
import {
  disturbedGitState,
  driftFromStaged,
  leftByPostReview,
  provisional,
  unrelatedChanges,
} from './remaining-risks.js';
import { trace } from './trace.js';
import { consultSpecialists } from './verifiers.js';
import { newWork, type Work } from './work.js';

/** Items, chains, the choice of verifiers, dispositions, and only then edits. */
export function* receive(intake: Intake): Flow<Ending> {
  const items = intake.notes === null ? intake.items : yield* normalise(intake.notes);
  const { source, findings } = yield* admit(items, intake);

  // Items on one file are neighbours, so that a batch tends to hold whole chains.
  const neighbours = items.toSorted(
    (a, b) => Number((a.path ?? '') > (b.path ?? '')) - Number((a.path ?? '') < (b.path ?? '')),
  );
  const chains = yield* trace(neighbours, intake);
  yield* act('require-unchanged', intake.start);
  const traced = neighbours.map((item) => ({
    item,
    chains: chains.filter((chain) => chain.items.includes(item.id)),
    settled: intake.settled[item.id] ?? null,
  }));
  const verification = yield* consultSpecialists(traced, chains, intake);
  const { entries, objections } = yield* judge(traced, intake, verification);
  entries.sort((a, b) => items.indexOf(a.item) - items.indexOf(b.item));
  const { asked, accepted } = yield* settleWithPerson(entries, objections, { ...intake, findings });
  yield* act('require-unchanged', intake.start);

  const answer = () =>
    act(
      'answer-findings',
      entries.map((entry) => ({
        finding: findings[entry.item.id] as string,
        disposition: toDisposition(entry),
        acceptedVia: accepted.get(entry.item.id) ?? null,
      })),
    );
  const actionable = intake.fix ? entries.filter(({ action }) => isActionable(action)) : [];
  const work = newWork(intake.start, actionable, yield* approvedCommands(actionable, intake, asked));
  if (actionable.length > 0) {
    yield* answer();
    yield* implement(actionable, work);
  }
  const review = yield* postReview(entries, work, intake);
  const { state, changed, git, at } = yield* act('survey', intake.start);
  for (const entry of entries) verify(entry, work, state.tree);

  const owned = new Set(work.owned);
  const churn = changed.filter((path) => !owned.has(path) && !work.artefacts.has(path));
  const remaining = typeof review === 'string' ? [] : review.items;
  const leaked = git.leaked.filter((path) => owned.has(path));
  const obstacles = [
    ...leftByPostReview(remaining),
    ...disturbedGitState(work.incident, [...git.disturbed, ...leaked], intake.start, state),
    ...unrelatedChanges(churn),
  ];
  const noticed = work.discoveries.map((one) => ({ ...one, by: 'D1' }));
  const resolution: Resolution = {
    ...intake.resolution,
    at,
    source,
    scope: intake.scope,
    match: intake.match,
    faults: intake.faults,
    orchestration: verification.orchestration,
    verifiers: verification.verifiers,
    chains,
    entries,
    coder: work.coder,
    checks: work.commands,
    runs: work.runs.map(recorded),
    churn,
    git: { ...git, leaked },
    postReview: review,
    residuals: [
      ...obstacles,
      ...driftFromStaged(entries, intake.scope),
      ...provisional([...verification.discoveries, ...noticed]),
    ],
    completion: judgeCompletion(entries, work, obstacles),
  };

  if (typeof review !== 'string') {
    yield* act('save-report', { path: review.path, text: writeReview(review) });
    yield* act('file-items', { report: review.id, items: remaining });
  }
  const labels = yield* answer();
  yield* act('save-report', { path: resolution.path, text: writeResolution(resolution) });
  return buildEnding(resolution, labels, intake);
}

/** Gives the items a generation 0 report, if they came without one, and a finding each. */
function* admit(items: Item[], intake: Intake): Flow<Pick<Resolution, 'source'> & Pick<Intake, 'findings'>> {
  const review = intake.draft && { ...intake.draft, items: items.filter(({ kind }) => kind !== 'intake') };
  if (review) yield* act('save-report', { path: review.path, text: writeReview(review) });
  const filed = yield* act('file-items', {
    report: intake.source.id,
    items: items.filter(({ id }) => !intake.findings[id]),
  });
  return {
    source: review ? { ...intake.source, recommendation: recommend(review) } : intake.source,
    findings: { ...intake.findings, ...filed },
  };
}

/** Only what Gainsay saw for itself, on the final tree, makes an item Verified. */
function verify(entry: Entry, work: Work, tree: string): void {
  if (entry.state !== 'Implemented') return;
  const proof = work.incident ? 'The run was stopped before its checks.' : findProof(entry, work, tree);
  Object.assign(entry, typeof proof === 'string' ? { next: proof } : { state: 'Verified', proof, next: null });
}

/** An obstacle keeps a run from being Resolved, whatever became of its items. */
function judgeCompletion(entries: Entry[], { incident }: Work, obstacles: Residual[]): Resolution['completion'] {
  if (incident || (entries.some(({ state }) => state === 'Blocked') && entries.every(isUnfinished))) return 'Blocked';
  return obstacles.length === 0 && !entries.some(isUnfinished) ? 'Resolved' : 'Partially resolved';
}
