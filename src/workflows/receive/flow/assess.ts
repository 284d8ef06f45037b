import { isDismissed } from '../../../core/ruling.js';
import { assign, assignAll, type Flow, type Task } from '../../steps/step.js';
import prompt from '../prompts/assess.md?raw';
import reconsiderPrompt from '../prompts/reconsider.md?raw';
import { type Assessment, assessAnswer, type Challenge, type Ruling } from './answers.js';
import type { Intake, Judging, Seen } from './contract.js';
import { batches, describeClaim, material, recapMaterial, scopeMaterial } from './material.js';
import { AUTHOR, type ReceivedFinding, type RuledFinding, type TracedFinding, type Verification } from './model.js';
import { chainViolations, everyFindingHasChain, everyFindingOnce } from './rules.js';
import { isInherited, rulingViolations } from './ruling-rules.js';
import { onlySmallFindings, withSmallRequests } from './small-requests.js';

/** Instructions that most reviews do not need. Each is sent only with a finding that it is for. */
const SPECIAL_CASES: [(finding: ReceivedFinding) => unknown, string][] = [
  [
    ({ kind }) => kind === 'review-fault',
    'A `review-fault` is wrong with the review itself. It has no chain, and is never Intentional, fixed or tested. Reread what it affects. If it leaves no doubt about any ruling it is Stale, and your challenge says why.',
  ],
  [({ kind }) => kind === 'unreviewed', 'Read `unreviewed` code yourself. If it is sound, that finding is Disproved.'],
  [
    ({ settled }) => settled,
    'A finding that is `settled` keeps that verdict, with no challenge, unless you give `reopen`: what concretely changed.',
  ],
  [
    ({ decision }) => decision,
    "A `decision` is the person's own, and is the basis (`owner-decision`). Do as they decided: a fix, or Intentional if they chose to leave it.",
  ],
  [
    ({ reproduction }) => reproduction,
    'Gainsay saw each `reproduction` fail. It will prove the fix, so a new test is optional.',
  ],
];

/** The author's chains and rulings, from one task for each batch of findings. */
export function* assess(findings: ReceivedFinding[], { intake, verification }: Judging): Flow<RuledFinding[]> {
  // Sorted by file, so that a batch tends to hold whole chains.
  const groups = batches(findings.toSorted((a, b) => (a.path ?? '').localeCompare(b.path ?? '', 'en')));
  const done = yield* assignAll(
    groups.map((batch) => ({
      ...assessTask(batch, intake),
      material: [...scopeMaterial(intake), ...material('Findings', batch.map(describeClaim))],
    })),
  );
  return done.flatMap(({ result }, index) => applyAssessment(groups[index] ?? [], result, verification));
}

/** Has the author trace and rule again on each finding that `news` has something about. Gives all the findings. */
export function* reassess(
  findings: RuledFinding[],
  news: { title: string; about: { finding: string }[] },
  { intake, verification }: Judging,
): Flow<RuledFinding[]> {
  let all = findings;
  for (const batch of batches(findings.filter(({ label }) => news.about.some(({ finding }) => finding === label)))) {
    const isInBatch = (label: string): boolean => batch.some((one) => one.label === label);
    const others = all.filter(({ label }) => !isInBatch(label));
    const about = news.about.filter(({ finding }) => isInBatch(finding));
    const task = assessTask(batch, intake, others);
    const { result } = yield* assign({
      ...task,
      name: 'reconsider',
      title: 'Ruling again',
      prompt: `${reconsiderPrompt}\n${task.prompt}`,
      material: [...recapMaterial(batch), ...material(news.title, about)],
    });
    const revised = applyAssessment(batch, result, verification);
    all = all.map((finding) => revised.find(({ label }) => label === finding.label) ?? finding);
  }
  return all;
}

/** `others` are findings that have their rulings already. */
export function assessTask(
  batch: ReceivedFinding[],
  { fix, terminal, checks }: Intake,
  others: RuledFinding[] = [],
): Omit<Task<Assessment, Seen>, 'material' | 'reply'> {
  const special = SPECIAL_CASES.filter(([applies]) => batch.some(applies)).map(([, text]) => text);
  if (fix && terminal && checks.length === 0)
    special.push('No check is named, so give `fix.command`, which runs the tests. The user is asked to approve it.');
  return {
    name: 'assess',
    title: 'Tracing and ruling on each finding',
    role: 'author',
    access: 'read',
    recurs: true,
    prompt: [prompt.trim(), ...special].join('\n\n'),
    schema: assessAnswer,
    check: (assessment, seen) => assessmentViolations(assessment, batch, others, seen),
  };
}

/** Chains are checked first. A ruling is judged only once every chain that it rests on is sound. */
export function assessmentViolations(
  given: Assessment,
  batch: ReceivedFinding[],
  others: RuledFinding[],
  seen: Seen,
): string[] {
  const { chains, rulings } = withSmallRequests(given);
  const faults = new Map(chains.map((chain) => [chain, chainViolations(chain, seen)]));
  const traced = batch
    .map((finding) => ({ ...finding, chains: chains.filter((chain) => chain.findings.includes(finding.label)) }))
    .filter(({ kind, chains }) => kind === 'review-fault' || chains.length > 0)
    .filter(({ chains }) => chains.every((chain) => faults.get(chain)?.length === 0));
  const peers = [
    ...others,
    ...batch.map((one) => ({ ...rulings.find(({ finding }) => finding === one.label), ...one })),
  ];
  const violations = [
    ...everyFindingHasChain(chains, batch),
    ...[...faults.values()].flat(),
    ...everyFindingOnce(rulings, batch),
    ...onlySmallFindings(given, batch),
    ...rulings.flatMap((ruling) => {
      const finding = traced.find(({ label }) => label === ruling.finding);
      return finding ? rulingViolations(ruling, finding, peers, seen) : [];
    }),
  ];
  return [...new Set(violations)];
}

export function applyAssessment(
  batch: ReceivedFinding[],
  result: Assessment,
  verification: Verification,
): RuledFinding[] {
  verification.discoveries.push(...result.discoveries.map((discovery) => ({ ...discovery, by: AUTHOR })));
  const { chains, rulings } = withSmallRequests(result);
  return batch.map((finding) => {
    const isOwn = (one: { finding: string }): boolean => one.finding === finding.label;
    const traced = { ...finding, chains: chains.filter((chain) => chain.findings.includes(finding.label)) };
    return { ...applyRuling(traced, rulings.find(isOwn) as Ruling), isSmall: result.small_requests.some(isOwn) };
  });
}

/** What a verifier said of an earlier ruling on the finding is kept. */
export function applyRuling(finding: TracedFinding, ruling: Ruling): RuledFinding {
  const { finding: _, severity, ...words } = ruling;
  const { verdict, action, evidence, duplicate_of } = ruling;
  const idle = action === 'Carried forward' ? action : 'Not started';
  return {
    ...{ adversary: null, objection: null, answer: null, isSmall: false, change: null, proof: null },
    ...finding,
    ...words,
    ruledSeverity: severity,
    evidence: verdict === 'Duplicate' && duplicate_of ? `The same as ${duplicate_of}. ${evidence}` : evidence,
    challenge: ruling.challenge ?? (isInherited(ruling, finding) ? inheritedChallenge(ruling) : null),
    implementation: isDismissed(verdict) ? 'Not needed' : idle,
  };
}

function inheritedChallenge({ verdict, evidence }: Ruling): Challenge {
  return {
    counterclaim: `The parent resolution settled this as ${verdict}.`,
    argument: evidence,
    citations: [],
    limits: 'The decision is inherited, and was not argued again.',
    settlement: 'A concrete change of code, contract or evidence.',
  };
}
