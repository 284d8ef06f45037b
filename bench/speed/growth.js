import { must, reviewer } from './repository.js';
import { withChange } from './rounds.js';
import { APPROVAL, changes, findings } from './samples.js';

const PROSE = 'The handler reads the order, checks its total against the limit, and then writes the export.\n';

/** Each makes a round whose one dimension is `times` the smaller size. */
const DIMENSIONS = {
  'the diff (10,000 to 100,000 lines)': (times) => ({ lines: 10_000 * times, replies: [APPROVAL], raised: 0 }),
  'the reply (0.35 to 3.5 MB)': (times) => ({
    lines: 1000,
    replies: [`${PROSE.repeat(3750 * times)}\nVERDICT: REQUEST_CHANGES\nKEY_ISSUES:\n- The total is never checked.\n`],
    raised: 1,
  }),
  'the findings (300 to 3,000, from three reviewers)': (times) => ({
    lines: 5000,
    replies: Array(3).fill(changes(findings(100 * times, 5000))),
    raised: 100 * times,
  }),
};

function measured({ lines, replies, raised }) {
  const panel = replies.flatMap((reply, at) => reviewer(`r${at}`, reply).flags);
  const runs = Array.from({ length: 3 }, () => withChange(lines).run('review', '--reviewer', 'lint', ...panel));
  const median = runs.sort((a, b) => a.ms - b.ms)[1];
  const { outcome, findings: found } = median.result;
  must(outcome !== 'inconclusive' && found.length === raised, `${raised} findings, and got ${found.length}`);
  return median;
}

export function* growth() {
  for (const [name, roundOf] of Object.entries(DIMENSIONS)) {
    const [small, large] = [measured(roundOf(1)), measured(roundOf(10))];
    yield {
      measure: `Time for ten times ${name}`,
      value: large.ms / small.ms,
      limit: 12,
      unit: '×',
      detail: `${large.ms.toFixed(0)} ms against ${small.ms.toFixed(0)} ms`,
    };
    yield {
      measure: 'Peak memory for the same',
      value: large.megabytes,
      limit: Math.min(500, 12 * small.megabytes),
      unit: ' MB',
      detail: `${(large.megabytes / small.megabytes).toFixed(2)}× the smaller run`,
    };
  }
}
