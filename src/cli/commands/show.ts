import type { Command } from 'commander';
import { stateAfter } from '../../core/answer.js';
import { oneLine } from '../../core/text.js';
import { type FindingDetail, type Shown, show } from '../../views/show.js';
import { commandContext } from '../options.js';
import { finish, paint, paragraphs, table, wrapped } from '../output.js';
import { headline, painted, placeText, reviewList, verdictList } from '../text/findings.js';

export function define(command: Command): void {
  command
    .argument('<case>')
    .argument('[finding]', 'a label, such as F3')
    .action((name: string, finding: string | undefined) => {
      const result = show({ ...commandContext(command), case: name, finding });
      finish(command, result, () => shownText(result));
    });
}

function shownText({ case: name, rounds, findings, verdicts, raw_replies: replies }: Shown): string {
  const files = replies.map(({ round, reviewer, file }) => [`round ${round}`, oneLine(reviewer), oneLine(file)]);
  return paragraphs(
    paint('bold', `Case ${oneLine(name)}`),
    ...rounds.map(({ round, phase, outcome, reviews }) => {
      return `Round ${round} (${oneLine(phase)}): ${outcome ? painted(outcome) : 'not finished'}\n${reviewList(reviews)}`;
    }),
    ...findings.map(detailText),
    ...verdicts.map((verdict) =>
      [verdictList([{ ...verdict, message: '' }]), verdict.message && wrapped(verdict.message, '    ')]
        .join('\n')
        .trimEnd(),
    ),
    files.length > 0 && `Raw replies:\n${table(files, '  ')}`,
  );
}

function detailText(finding: FindingDetail): string {
  const claims = finding.claims.flatMap((claim) => {
    const facts = [
      claim.reviewer,
      claim.round && `round ${claim.round}`,
      claim.severity,
      placeText(claim),
      `grounding: ${claim.grounding}`,
    ];
    const words = [
      !claim.why.includes(claim.title) && claim.title,
      claim.quote?.replace(/^/gm, '> '),
      claim.why,
      claim.fix && `Fix: ${claim.fix}`,
    ];
    return [
      `  ${paint('dim', oneLine(facts.filter(Boolean).join(' · ')))}`,
      ...words.flatMap((text) => (text ? wrapped(text, '    ') : [])),
    ];
  });
  const answers = finding.answers.flatMap((answer) => {
    const who =
      answer.workflow === 'review'
        ? `round ${answer.round} · ${answer.status}`
        : `${answer.by} · ${stateAfter(answer)}`;
    return [`  ${paint('dim', oneLine(who))}`, wrapped(answer.text, '    ')];
  });
  return [`${headline(finding)}  [${finding.disputed ? 'disputed' : finding.state}]`, ...claims, ...answers].join('\n');
}
