import { paragraphs, table, wrapped } from '../../cli/output.js';
import { headline, placeText, verdictList } from '../../cli/text/findings.js';
import { obstaclesText } from '../../cli/text/in-the-way.js';
import { counted, oneLine } from '../../core/text.js';
import type { FindingDetail } from '../../views/show.js';
import type { CaseStatus, CaseSummary } from '../../views/status.js';
import { nextCallText } from './next.js';
import { briefList } from './review.js';

const CASES_SHOWN = 20;
const VERDICTS_SHOWN = 5;

export function casesText(cases: CaseSummary[]): string {
  if (cases.length === 0) return 'There is no case here yet. `review` opens one.';
  const row = ({ case: name, standing, open_findings: open, subject, updated }: CaseSummary): string[] =>
    [name, standing, `${open} open`, updated.slice(0, 10), subject?.path ?? subject?.kind ?? ''].map(oneLine);
  const rest = cases.length - CASES_SHOWN;
  return paragraphs(
    table(cases.slice(0, CASES_SHOWN).map(row)),
    rest > 0 && `${counted(rest, 'older case')} not shown.`,
    'Each standing is for the revision last reviewed. `gate` tells for the content as it is now.',
  );
}

/** `again` chooses the case's subject. */
export function caseText(result: CaseStatus, again: object): string {
  const { case: name, standing, subject, rounds, findings, verdicts, problems } = result;
  const about = subject ? ` (${subject.path ?? `a change of ${counted(subject.files.length, 'file')}`})` : '';
  const openFirst = findings.toSorted((a, b) => Number(b.state === 'open') - Number(a.state === 'open'));
  return paragraphs(
    oneLine(`Case ${name}${about}: ${standing} as last reviewed, after ${counted(rounds.length, 'round')}.`),
    findings.length > 0 && `Findings:\n${briefList(openFirst)}`,
    verdicts.length > 0 && `Latest verdicts:\n${verdictList(verdicts.slice(-VERDICTS_SHOWN))}`,
    ...problems.slice(1).map(oneLine),
    obstaclesText(result),
    nextCallText(result.next, again),
  );
}

export function findingDetailText(finding: FindingDetail): string {
  const claims = finding.claims.map((claim) => {
    const { reviewer, severity, title, quote, why, fix } = claim;
    const words = [title, quote && `> ${quote}`, why, fix && `Fix: ${fix}`].filter(Boolean).join('\n');
    return `${oneLine(`${reviewer} (${severity}) ${placeText(claim)}`)}\n${wrapped(words, '    ')}`;
  });
  const answers = finding.answers.map(({ by, text }) => `Answer by ${oneLine(by)}:\n${wrapped(text, '    ')}`);
  return paragraphs(`${headline(finding)} (${finding.disputed ? 'disputed' : finding.state})`, ...claims, ...answers);
}
