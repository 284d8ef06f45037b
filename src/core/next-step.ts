import type { AnswerKind } from './answer.js';
import { findingsBehindRequest } from './approval.js';
import { type Case, type Finding, findRoundBehind } from './case.js';
import { byRank, summarizeFinding } from './finding.js';
import type { Obstacle } from './obstacles.js';
import { collectReviews, isModel } from './round.js';
import { counted, shellWord } from './text.js';

/** The one thing to do next. Every face shows this, in its own terms. */
export interface NextStep {
  /** A coding agent must leave a `person`'s step to them. */
  who: 'author' | 'person';
  action: 'review' | 'respond' | 'prove' | 'decide' | 'verdict' | 'resume' | 'repair' | 'set-up' | 'wait';
  /** What to do and why, as a sentence. */
  text: string;
  /** The command that does it, where there is one. */
  command: string | null;
  /** For a review, null unless the command has to name a case. */
  case: string | null;
  finding: string | null;
}

export interface Situation extends Circumstances {
  obstacles: Obstacle[];
  /** The words that choose the subject on a command line, such as `plan.md` or `--staged`. */
  subject: string[];
  /** The case that the next round belongs in, unless an obstacle calls for another. */
  ownCase: string | null;
  /** The case that a review would continue without `--case`. */
  usualCase: string | null;
  /** Whether the content has been edited since its last review. */
  isNew: boolean;
}

/** What else the ledger says that decides the next step. */
export interface Circumstances {
  /** The cases in which `review` would refuse to start another round. */
  atRoundLimit?: string[];
  /** The cases that only share files with the subject. A round or a verdict there would turn them into its cases. */
  overlapping?: string[] | undefined;
  /** For a change, the name of its base. */
  base?: string | undefined;
  /** Something has been answered since the last round on this content began. */
  hasNewAnswers?: boolean | undefined;
  /** The last round on this content gave no verdict, and nothing has been answered since it began. */
  areAnswersSeen?: boolean | undefined;
}

/** Only an approval ends these, which can be a round's or a person's. */
const ENDED_BY_APPROVAL: Obstacle['kind'][] = ['answered', 'rejected-by-round'];
/** No round can approve while one of these stands. */
const ENDED_BY_PERSON: Obstacle['kind'][] = ['rejected-by-person', 'unseen-files'];

/** The author's work comes before a person's time, and a person's approval of the whole comes last. */
const ORDER: Obstacle['kind'][] = [
  'damaged',
  'reproduction-fails',
  'open',
  'fix-undone',
  'needs-person',
  'disputed',
  'interrupted',
  'too-few-votes',
  'unsigned',
  'answered',
  'rejected-by-round',
  'rejected-by-person',
  'unseen-files',
  'lost-event',
  'policy',
  'unreviewed',
];

/** The obstacles in the order in which to deal with them. */
export function inWorkingOrder(obstacles: Obstacle[]): Obstacle[] {
  const bySeriousness = (a: Obstacle, b: Obstacle): number =>
    'finding' in a && 'finding' in b ? byRank(summarizeFinding(a.finding), summarizeFinding(b.finding)) : 0;
  return obstacles.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind) || bySeriousness(a, b));
}

/** Null if nothing is in the way. */
export function nextStep(situation: Situation): NextStep | null {
  const { obstacles, areAnswersSeen } = situation;
  // Another round would end as the last one did.
  const isPersonsTurn = areAnswersSeen && obstacles.some(({ kind }) => ENDED_BY_PERSON.includes(kind));
  const first = inWorkingOrder(obstacles).find(({ kind }) => !(isPersonsTurn && ENDED_BY_APPROVAL.includes(kind)));
  if (!first) return null;
  if (!situation.isNew || first.kind === 'damaged' || first.kind === 'reproduction-fails')
    return stepFor(first, situation);
  // An edit may have fixed anything, and only reviewers can tell. But they close only the findings of their own case.
  const foreign = inWorkingOrder(obstacles).find(
    (one) => one.kind === 'open' && one.kase.label !== chooseCase(situation, null),
  );
  return foreign ? stepFor(foreign, situation) : review(situation, null, 'Have it reviewed as it is now.');
}

/** For a case whose workflow has not ended. That comes before anything in the way. */
export function resumeStep(label: string, workflow: string): NextStep {
  const text = `Go on with the unfinished run of ${workflow}.`;
  const command = `gainsay next ${shellWord(label)}`;
  return { who: 'author', action: 'resume', text, command, case: label, finding: null };
}

const PLACEHOLDERS: Record<AnswerKind | 'decide', string> = {
  addressed: 'What you changed',
  rebutted: 'Why it is wrong',
  deferred: 'Why it can wait, and where it is tracked',
  'not-applicable': 'Why it does not apply',
  decide: 'Your decision',
};

/** The command that answers or decides a finding. It ends with a placeholder for the words. */
export function answerCommand(kase: Case, finding: Finding, answer: AnswerKind | 'decide'): string {
  const target = `${shellWord(kase.label)} ${finding.label}`;
  return `gainsay ${answer === 'decide' ? `decide ${target}` : `respond ${target} --${answer}`} "${PLACEHOLDERS[answer]}"`;
}

export function proveCommand(kase: Case, labels: string[]): string {
  return `gainsay prove ${shellWord(kase.label)} ${labels.join(' ')}`;
}

/** In place of a review that would be refused, because no reviewer can be shown any of the subject. */
export function unreviewableStep(label: string, subject: string[]): NextStep {
  const text = 'Reviewers can be shown none of these files. Look at them yourself, and approve the change.';
  const command = ['gainsay verdict', shellWord(label), 'approve', ...subject].join(' ');
  return { who: 'person', action: 'verdict', text, command, case: label, finding: null };
}

function stepFor(obstacle: Obstacle, situation: Situation): NextStep {
  switch (obstacle.kind) {
    case 'damaged':
      return obstacle.problem.kind === 'newer'
        ? forPerson('repair', obstacle.kase, 'Upgrade Gainsay, so that it can read the record.', null)
        : forPerson('repair', obstacle.kase, 'Repair the ledger.', 'gainsay fsck --repair');
    case 'reproduction-fails':
      return prove(obstacle, situation);
    case 'open': {
      const open = situation.obstacles.filter(({ kind }) => kind === 'open').length;
      const which = open > 1 ? `each of the ${counted(open, 'open finding')}` : obstacle.finding.label;
      return respond(obstacle.kase, obstacle.finding, `Fix or answer ${which}, then have it reviewed again.`);
    }
    case 'fix-undone': {
      const { kase, finding } = obstacle;
      return respond(kase, finding, `Restore the fix for ${finding.label}, or answer it again.`);
    }
    case 'needs-person': {
      const { kase, finding } = obstacle;
      const command = answerCommand(kase, finding, 'decide');
      return { ...forPerson('decide', kase, `Decide ${finding.label}.`, command), finding: finding.label };
    }
    case 'disputed': {
      const { kase, finding } = obstacle;
      const text = `${finding.label} is a dispute for a person to settle: have it fixed, or let the work go ahead as it is.`;
      const command = `${verdictCommand(situation, kase, 'override')} --message "Why it may go ahead"`;
      return { ...forPerson('verdict', kase, text, command), finding: finding.label };
    }
    case 'interrupted':
    case 'too-few-votes': {
      const step = stepForMissingVotes(obstacle, situation);
      // Anyone else's round would be unsigned, and so paid for in vain.
      const isSigners = !obstacle.round.unsigned && situation.obstacles.some(({ kind }) => kind === 'unsigned');
      return isSigners ? { ...step, who: 'person', text: `This is for a signer. ${step.text}` } : step;
    }
    case 'answered':
      return review(situation, obstacle.kase, 'Have it reviewed again, so that reviewers see the answers.');
    case 'rejected-by-round': {
      const { kase } = obstacle;
      const round = findRoundBehind(kase, obstacle.verdict);
      const open = round && findingsBehindRequest(kase, round).find(({ state }) => state === 'open');
      return open
        ? respond(kase, open, `Fix or answer ${open.label}, then have it reviewed again.`)
        : review(situation, kase, 'Have it reviewed again.');
    }
    case 'rejected-by-person':
      return approve(situation, obstacle.kase, 'Once the reason for the rejection is met, approve it.');
    case 'unseen-files':
      return approve(situation, obstacle.kase, 'Take those files out of the change, or read them and approve it.');
    case 'lost-event':
      return approve(situation, obstacle.kase, 'Approve it again.');
    case 'policy':
      return obstacle.needsPerson
        ? approve(situation, obstacle.kase, 'Approve it, as policy requires.')
        : review(situation, obstacle.kase, 'Have it reviewed by a panel that policy accepts.');
    case 'unsigned':
      return forPerson(
        'verdict',
        obstacle.kase,
        'Have it reviewed or approved by a signer, such as CI or a maintainer.',
        null,
      );
    case 'unreviewed':
      return review(situation, null, 'Have it reviewed again.');
  }
}

/** The command names the findings, so that it only reruns their reproductions and calls no model. */
function prove(
  { kase, finding, trial }: Extract<Obstacle, { kind: 'reproduction-fails' }>,
  situation: Situation,
): NextStep {
  const labels = inWorkingOrder(situation.obstacles).flatMap((one) =>
    one.kind === 'reproduction-fails' && one.kase.id === kase.id ? one.finding.label : [],
  );
  const text = {
    fails: `Fix ${labels.join(', ')}, then prove it. That calls no model.`,
    unclear: `${finding.label}'s reproduction neither fails nor passes now. Mend what it runs, or ask a person to override it.`,
    'not-run': `Run ${finding.label}'s reproduction on the code as it is now.`,
  }[trial && trial.result !== 'passes' ? trial.result : 'not-run'];
  const command = proveCommand(kase, labels);
  return { who: 'author', action: 'prove', text, command, case: kase.label, finding: finding.label };
}

function stepForMissingVotes(
  { kase, round }: Extract<Obstacle, { kind: 'interrupted' | 'too-few-votes' }>,
  situation: Situation,
): NextStep {
  const reviews = collectReviews(round).filter(({ member }) => isModel(member));
  if (reviews.length === 0) {
    const text = 'Add a model: install an agent CLI, or name an API or a command with --reviewer.';
    return forPerson('set-up', kase, text, 'gainsay doctor');
  }
  if (situation.hasNewAnswers || kase.rounds.at(-1)?.id !== round.id)
    return review(situation, kase, 'Have it reviewed again, by enough reviewers.');
  // Going on with a round is not a new one, so no limit applies.
  const resuming = { ...situation, atRoundLimit: [] };
  if (round.outcome === null) return review(resuming, kase, 'Finish the round. What has arrived is kept.');
  return reviews.some(({ error }) => error !== null)
    ? review(resuming, kase, 'Mend the cause and review again. Only the reviewers that gave no review are called.')
    : review(situation, kase, 'Have it reviewed again, with one more reviewer.');
}

function review(situation: Situation, kase: Case | null, text: string): NextStep {
  const { subject, usualCase, atRoundLimit = [] } = situation;
  const wanted = chooseCase(situation, kase);
  const label = wanted === usualCase ? null : wanted;
  const command = ['gainsay review', ...subject, ...(label ? ['--case', shellWord(label)] : [])].join(' ');
  const step: NextStep = { who: 'author', action: 'review', text, command, case: label, finding: null };
  if (!atRoundLimit.includes(wanted ?? usualCase ?? '')) return step;
  const choice = 'The case has had as many rounds as policy allows. Allow another, or give a verdict of your own.';
  return { ...step, who: 'person', text: choice, command: `${command} --another-round` };
}

/** The case for a round or a verdict: the obstacle's, unless that is about other documents. */
function chooseCase({ ownCase, usualCase, overlapping = [] }: Situation, kase: Case | null): string | null {
  return [kase?.label, ownCase].find((label) => label && !overlapping.includes(label)) ?? usualCase;
}

function respond(kase: Case, finding: Finding, text: string): NextStep {
  const command = answerCommand(kase, finding, 'addressed');
  return { who: 'author', action: 'respond', text, command, case: kase.label, finding: finding.label };
}

function approve(situation: Situation, kase: Case, text: string): NextStep {
  const step = forPerson('verdict', kase, text, verdictCommand(situation, kase, 'approve'));
  return { ...step, case: chooseCase(situation, kase) };
}

function verdictCommand(situation: Situation, kase: Case, given: 'approve' | 'override'): string {
  const { subject, base } = situation;
  const label = chooseCase(situation, kase) ?? kase.label;
  // `verdict` takes no pull request, and without a subject it binds to the one that the case last saw.
  const sawOnlyPart = kase.subject?.kind === 'change' && kase.subject.form !== 'work';
  const words = subject.length === 0 && sawOnlyPart && base ? ['--base', shellWord(base)] : subject;
  return ['gainsay verdict', shellWord(label), given, ...(subject.includes('--pr') ? [] : words)].join(' ');
}

function forPerson(action: NextStep['action'], kase: Case, text: string, command: string | null): NextStep {
  return { who: 'person', action, text, command, case: kase.label, finding: null };
}
