import type { Command } from 'commander';
import { counted, oneLine, paragraphs } from '../../core/text.js';
import { type Stats, stats } from '../../views/stats/stats.js';
import { FIGURES, type Figure, missedWords, savedWords, smallSampleWords } from '../../views/stats/words.js';
import { commandContext } from '../options.js';
import { finish, paint, table, wrapped } from '../output.js';

const REVIEWERS_ABREAST = 3;

const EXAMPLES = `
A finding is upheld once it is addressed, deferred or confirmed. Shares are of the findings that have been decided.

Examples:
  gainsay stats --since 30d
  gainsay stats --since 2026-03-01 --json`;

export function define(command: Command): void {
  command
    .option('--since <when>', 'only rounds from this date (UTC), or of the last 12h, 30d, 8w and so on')
    .addHelpText('after', EXAMPLES)
    .action((flags: { since?: string }) => {
      const result = stats({ ...flags, ...commandContext(command) });
      finish(command, result, () => paragraphs(statsText(result), ...result.problems.map(oneLine)));
    });
}

function statsText({ since, cases, rounds, reviewers }: Stats): string {
  const period = since ? ` since ${since.slice(0, 16).replace('T', ' ')} UTC` : '';
  if (rounds === 0) return `No rounds${period || ' yet'}. Hold one with "gainsay review".`;
  const cell = ([value, sample]: Figure): string => (sample ? `${value} ${paint('dim', `(${sample})`)}` : value);
  const tables = Array.from({ length: Math.ceil(reviewers.length / REVIEWERS_ABREAST) }, (_, at) => {
    const scores = reviewers.slice(at * REVIEWERS_ABREAST, (at + 1) * REVIEWERS_ABREAST);
    return table([
      ['', ...scores.map(({ reviewer }) => paint('bold', oneLine(reviewer)))],
      ...Object.entries(FIGURES).map(([name, figure]) => [name, ...scores.map((score) => cell(figure(score)))]),
    ]);
  });
  const caution = smallSampleWords(reviewers);
  return paragraphs(
    `${counted(rounds, 'round')} in ${counted(cases, 'case')}${period}`,
    ...tables,
    ...reviewers.map((score) => {
      const effects = wrapped(`saved ${savedWords(score)}\nmissed ${missedWords(score)}`, '  ');
      return `Dropping ${paint('bold', oneLine(score.reviewer))} would have\n${effects}`;
    }),
    caution && paint('dim', oneLine(caution)),
  );
}
