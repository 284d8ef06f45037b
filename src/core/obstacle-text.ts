import { summarizeFinding } from './finding.js';
import type { Obstacle } from './obstacles.js';
import { joinNames, oneLine, shortened } from './text.js';

const WORDS_SHOWN = 200;
const PATHS_SHOWN = 10;

const FINDING_WORDS = {
  open: 'is open',
  'reproduction-fails': 'has a reproduction that still fails',
  'needs-person': "needs a person's decision",
  disputed: 'is declined by the author, and a reviewer holds to it',
  'fix-undone': 'was fixed in another revision, and this one has the fault',
  answered: 'has an answer that no approving round has seen',
  'unsigned-answer': 'has an answer that no signer has accepted',
};

/** One obstacle in a sentence. A finding of another case than `ownCase` is named with its case. */
export function describeObstacle(obstacle: Obstacle, ownCase: string | null, lacksSigner = false): string {
  if (obstacle.kind === 'unreviewed') return 'No round has approved this content.';
  const where = obstacle.kase.label === ownCase ? '' : ` of case ${obstacle.kase.label}`;
  const quoted = (text: string): string => shortened(oneLine(text), WORDS_SHOWN);
  switch (obstacle.kind) {
    case 'damaged':
      return obstacle.problem.message;
    case 'rejected-by-person': {
      const { label, by, message } = obstacle.verdict;
      return `A person (${by}) rejected it in cycle ${label}${where}: "${quoted(message)}"`;
    }
    case 'rejected-by-round':
      return `Reviewers rejected this content in cycle ${obstacle.verdict.label}${where}.`;
    case 'lost-event':
      return `A quarantined event of case ${obstacle.kase.label} may have been a rejection.`;
    case 'unseen-files':
      return `No reviewer saw ${joinNames(obstacle.paths, PATHS_SHOWN, 'other file')}.`;
    case 'interrupted':
      return `Round ${obstacle.round.label}${where} was cut short after a reviewer asked for changes.`;
    case 'too-few-votes':
      return `Round ${obstacle.round.label}${where} has too few votes: ${obstacle.reason}.`;
    case 'policy':
    case 'unsigned':
      return `Its approval does not count: ${obstacle.shortfall}.`;
    default: {
      const { severity, title } = summarizeFinding(obstacle.finding);
      // An unsigned round may well have seen the answer, and approved.
      const words = FINDING_WORDS[lacksSigner && obstacle.kind === 'answered' ? 'unsigned-answer' : obstacle.kind];
      return `${obstacle.finding.label}${where} (${severity}) ${words}: ${quoted(title)}`;
    }
  }
}
