import type { Command } from 'commander';
import { shortDigest } from '../../core/subject.js';
import { counted, oneLine } from '../../core/text.js';
import { type CaseStatus, type CaseSummary, status } from '../../views/status.js';
import { commandContext } from '../options.js';
import { finish, paint, paragraphs, table } from '../output.js';
import { findingList, painted, reviewList, verdictList } from '../text/findings.js';
import { nextText, obstaclesText } from '../text/in-the-way.js';

export function define(command: Command): void {
  command.argument('[case]').action(async (name: string | undefined) => {
    if (name === undefined) {
      const result = await status(commandContext(command));
      return finish(command, result, () => casesText(result.cases));
    }
    const result = await status({ ...commandContext(command), case: name });
    finish(command, result, () => caseText(result));
  });
}

function casesText(cases: CaseSummary[]): string {
  if (cases.length === 0)
    return 'No cases yet. Start one with "gainsay review FILE", or "gainsay review" for your change.';
  const row = (summary: CaseSummary): string[] => [
    oneLine(summary.case),
    standingText(summary),
    [
      summary.open_findings > 0 && `${summary.open_findings} open`,
      summary.unfinished_run && `in ${summary.unfinished_run}`,
    ]
      .filter(Boolean)
      .join(', '),
    oneLine(summary.updated.slice(0, 10)),
    paint('dim', subjectText(summary)),
  ];
  return table(cases.map(row));
}

function caseText(result: CaseStatus): string {
  const round = result.rounds.at(-1);
  const outcome = round && (round.outcome ? painted(round.outcome) : 'not finished');
  return paragraphs(
    `${paint('bold', oneLine(result.case))}  ${standingText(result)}  ${paint('dim', subjectText(result))}`,
    ...result.problems.slice(1).map(oneLine),
    round &&
      `Round ${round.round}: ${outcome}${round.reason ? `, ${oneLine(round.reason)}` : ''}\n${reviewList(round.reviews)}`,
    result.findings.length > 0 && `Findings, ${result.open_findings} open:\n${findingList(result.findings)}`,
    result.verdicts.length > 0 && `Verdicts:\n${verdictList(result.verdicts)}`,
    obstaclesText(result),
    nextText(result.next),
  );
}

function standingText({ standing, last_verdict: last }: CaseSummary): string {
  return standing === 'unbound' && last ? painted(last.verdict) : painted(standing);
}

function subjectText({ subject }: CaseSummary): string {
  if (!subject) return 'bound to no content';
  const what = subject.path ?? `${counted(subject.files.length, 'file')} against ${subject.base?.name}`;
  return oneLine(`${what}, as of ${shortDigest(subject.digest)}`);
}
