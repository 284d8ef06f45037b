import { changesCode } from '../../../core/ruling.js';
import type { Ending } from '../../../core/run.js';
import type { Flow } from '../../steps/step.js';
import { act, type Intake } from './contract.js';
import { buildEnding, toDisposition } from './ending.js';
import { fileFindings } from './file-findings.js';
import { approvedCommands, implement } from './implement.js';
import { judge, settleWithPerson } from './judge.js';
import { isFinished, type Resolution, type Risk, type RuledFinding } from './model.js';
import { findProof, recorded } from './proof.js';
import { readNotes } from './read-notes.js';
import {
  disturbedGitState,
  driftFromStaged,
  leftByFixReview,
  provisional,
  unrelatedChanges,
} from './remaining-risks.js';
import { reviewFixes } from './review-fixes.js';
import { trace } from './trace.js';
import { consultSpecialists } from './verifiers.js';
import { newWork, type Work } from './work.js';

/** Findings, chains, the choice of verifiers, rulings, and only then edits. */
export function* receive(intake: Intake): Flow<Ending> {
  const incoming = intake.notes === null ? intake.incoming : yield* readNotes(intake.notes);
  const received = yield* fileFindings(intake.source.id, incoming);
  yield* act('save-source', received);

  // Sorted by file, so that a batch tends to hold whole chains.
  const byFile = received.toSorted((a, b) => (a.path ?? '').localeCompare(b.path ?? '', 'en'));
  const chains = yield* trace(byFile, intake);
  yield* act('require-unchanged', intake.start);
  const traced = byFile.map((one) => ({ ...one, chains: chains.filter(({ items }) => items.includes(one.label)) }));
  const verification = yield* consultSpecialists(traced, chains, intake);
  const ruled = yield* judge(traced, intake, verification);
  const findings = received.flatMap(({ label }) => ruled.filter((one) => one.label === label));
  const { asked, accepted } = yield* settleWithPerson(findings);
  yield* act('require-unchanged', intake.start);

  const answer = () =>
    act(
      'answer-findings',
      findings.map((one) => ({
        finding: one.id,
        disposition: toDisposition(one),
        acceptedVia: accepted.get(one.id) ?? null,
      })),
    );
  const actionable = intake.fix ? findings.filter(({ action }) => changesCode(action)) : [];
  const work = newWork(intake.start, actionable, yield* approvedCommands(actionable, intake, asked));
  if (actionable.length > 0) {
    yield* answer();
    yield* implement(actionable, work);
  }
  const fixReview = yield* reviewFixes(findings, work, intake);
  const { state, changed, git, at } = yield* act('survey', intake.start);
  for (const finding of findings) verify(finding, work, state.tree);

  const owned = new Set(work.owned);
  const unrelated = changed.filter((path) => !owned.has(path) && !work.artefacts.has(path));
  const leaked = git.leaked.filter((path) => owned.has(path));
  const obstacles = [
    ...leftByFixReview(typeof fixReview === 'string' ? [] : fixReview.findings),
    ...disturbedGitState(work.incident, [...git.disturbed, ...leaked], intake.start, state),
    ...unrelatedChanges(unrelated),
  ];
  const noticed = work.discoveries.map((one) => ({ ...one, by: 'D1' }));
  const resolution: Resolution = {
    ...verification,
    at,
    chains,
    findings,
    coder: work.coder,
    checks: work.commands,
    runs: work.runs.map(recorded),
    unrelated,
    git: { ...git, leaked },
    fixReview,
    risks: [
      ...obstacles,
      ...driftFromStaged(findings, intake),
      ...provisional([...verification.discoveries, ...noticed]),
    ],
    status: decideStatus(findings, work, obstacles),
  };

  const labels = yield* answer();
  yield* act('save-resolution', resolution);
  return buildEnding(resolution, labels, intake);
}

/** Only what Gainsay saw for itself, on the final tree, makes a finding Verified. */
function verify(finding: RuledFinding, work: Work, tree: string): void {
  if (finding.implementation !== 'Implemented') return;
  const proof = work.incident ? 'The run was stopped before its checks.' : findProof(finding, work, tree);
  Object.assign(
    finding,
    typeof proof === 'string' ? { next: proof } : { implementation: 'Verified', proof, next: null },
  );
}

/** An obstacle keeps a run from being Resolved, whatever became of its findings. */
function decideStatus(findings: RuledFinding[], { incident }: Work, obstacles: Risk[]): Resolution['status'] {
  if (incident || (findings.some(({ implementation }) => implementation === 'Blocked') && !findings.some(isFinished)))
    return 'Blocked';
  return obstacles.length === 0 && findings.every(isFinished) ? 'Resolved' : 'Partially resolved';
}
