import { changesCode, isUndecided, isUpheld } from '../../../core/ruling.js';
import type { Ending } from '../../../core/run.js';
import type { Flow } from '../../steps/step.js';
import { settleWithPerson } from './ask-person.js';
import { applyAssessment, applyRuling, assess } from './assess.js';
import { approveCommands, runBaselines } from './checks.js';
import { act, type Intake } from './contract.js';
import { buildEnding, toDisposition } from './ending.js';
import { fileFindings } from './file-findings.js';
import { implement, newWork, type Work } from './implement.js';
import {
  AUTHOR,
  isFinished,
  listLabels,
  type ReceivedFinding,
  type Resolution,
  type Risk,
  type RuledFinding,
  type Verification,
} from './model.js';
import { readNotes } from './read-notes.js';
import {
  alreadyFailing,
  awaitingPerson,
  disturbedGitState,
  driftFromStaged,
  leftByFixReview,
  provisional,
  unrelatedChanges,
} from './remaining-risks.js';
import { reviewFixes } from './review-fixes.js';
import { consultSpecialists, contestChallenges } from './verifiers.js';

/** The checks, then chains with their rulings, and only then tests with fixes. */
export function* receive(intake: Intake): Flow<Ending> {
  const mayFix = intake.fix && (intake.notes !== null || intake.incoming.some(({ kind }) => kind !== 'review-fault'));
  const baselines = yield* runBaselines(mayFix ? intake.checks : []);
  const { findings, verification, unclaimed, asked } = yield* ruleOnReview(intake);

  const actionable = intake.fix ? findings.filter(({ action }) => changesCode(action)) : [];
  baselines.push(...(yield* runBaselines(yield* approveCommands(actionable, intake, asked))));
  const work = newWork(intake.start, actionable, baselines);
  if (actionable.length > 0) {
    yield* recordAnswers(findings);
    yield* implement(actionable, work);
  }
  const fixReview = yield* reviewFixes(findings, work, intake);
  const { state, changed, git, at } = yield* act('survey', intake.start);
  for (const finding of findings) verify(finding, work, state.tree);

  const unrelated = changed.filter((path) => !work.owned.includes(path));
  const leaked = git.leaked.filter((path) => work.owned.includes(path));
  const blocking = [
    ...leftByFixReview(typeof fixReview === 'string' ? [] : fixReview.findings),
    ...disturbedGitState(work.incident, [...git.disturbed, ...leaked], intake.start, state),
    ...unrelatedChanges(unrelated),
    ...awaitingPerson(findings, intake),
  ];
  const noticed = [...verification.discoveries, ...work.discoveries.map((one) => ({ ...one, by: 'D1' }))];
  const resolution: Resolution = {
    ...verification,
    at,
    status: decideStatus(findings, work, blocking),
    findings,
    unclaimed,
    coder: work.coder,
    checks: [...new Set([...intake.checks, ...baselines.map(({ command }) => command)])],
    runs: work.runs,
    unrelated,
    git: { ...git, leaked },
    fixReview,
    risks: [
      ...blocking,
      ...alreadyFailing(baselines, work.runs),
      ...driftFromStaged(findings, intake),
      ...provisional(noticed),
    ],
  };
  yield* recordAnswers(findings);
  yield* act('save-resolution', resolution);
  return buildEnding(resolution, intake);
}

/** Files the findings and gives each its final ruling. No file may change until that is done. */
function* ruleOnReview(
  intake: Intake,
): Flow<Pick<Resolution, 'findings' | 'unclaimed'> & { verification: Verification; asked: number }> {
  const notes = intake.notes === null ? null : yield* readNotes(intake.notes, intake);
  const received = yield* fileFindings(intake.source.id, [...(notes?.incoming ?? []), ...intake.incoming]);
  yield* act('save-source', received);
  const author = { id: AUTHOR, angle: 'every ruling', findings: listLabels(received), adversarial: false, agent: null };
  const verification: Verification = { rationale: '', verifiers: [author], discoveries: [] };

  const judging = { intake, verification };
  const forAuthor = received.filter(({ remedy }) => !remedy);
  const first = notes?.assessed
    ? applyAssessment(received, notes.assessed(received), verification)
    : yield* assess(forAuthor, judging);
  yield* act('require-unchanged', intake.start);
  const ruled = received.map((finding) => first.find(({ label }) => label === finding.label) ?? leaveToUser(finding));
  const checked = yield* contestChallenges(yield* consultSpecialists(ruled, judging), judging);
  const { findings, asked } = yield* settleWithPerson(checked, judging);
  yield* act('require-unchanged', intake.start);
  return { findings, verification, asked, unclaimed: notes?.unclaimed ?? intake.unclaimed ?? [] };
}

/** A finding that no reading of the code can settle, such as a scan that failed, goes to no model. */
function leaveToUser(finding: ReceivedFinding): RuledFinding {
  const { label, text, remedy = null } = finding;
  const unused = { severity: null, duplicate_of: null, reopen: null, challenge: null, fix: null };
  const open = { verdict: 'Open', action: 'Coverage verification required', evidence: text, next: remedy } as const;
  return applyRuling({ ...finding, chains: [] }, { finding: label, ...open, ...unused });
}

function* recordAnswers(findings: RuledFinding[]): Flow<void> {
  const answers = findings.map((finding) => ({
    finding: finding.id,
    disposition: toDisposition(finding),
    severity: isUpheld(finding.verdict) ? finding.ruledSeverity : null,
    answer: isUndecided(finding.verdict) ? null : finding.answer,
  }));
  yield* act('answer-findings', answers);
}

/** Only what Gainsay saw for itself, on the final tree, makes a finding Verified. */
function verify(finding: RuledFinding, { incident, provenTree }: Work, tree: string): void {
  if (finding.implementation !== 'Implemented') return;
  if (incident || provenTree !== tree) {
    finding.proof = null;
    finding.next = incident ? 'The run was stopped before its checks.' : 'The work tree changed after the last checks.';
  }
  if (finding.proof) finding.implementation = 'Verified';
}

/** A blocking risk keeps a run from being Resolved, whatever became of its findings. */
function decideStatus(findings: RuledFinding[], { incident }: Work, blocking: Risk[]): Resolution['status'] {
  const isStuck = findings.some(({ implementation }) => implementation === 'Blocked') && !findings.some(isFinished);
  if (incident || isStuck) return 'Blocked';
  return blocking.length === 0 && findings.every(isFinished) ? 'Resolved' : 'Partially resolved';
}
