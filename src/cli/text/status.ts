import { shortDigest } from '../../core/subject.js';
import { counted, oneLine, paragraphs, shortened } from '../../core/text.js';
import type { Backlog, CaseStatus, CaseSummary, ProjectStatus } from '../../views/status.js';
import { paint, table } from '../output.js';
import { findingList, headline, type Limits, painted, reviewList, verdictList } from './findings.js';
import { obstaclesText } from './in-the-way.js';

export function consultationsText(consultations: ProjectStatus['consultations']): string {
  const rows = consultations.map((one) => [oneLine(one.case), shortened(oneLine(one.next_step), 100)]);
  return rows.length > 0 ? `Consultations under way:\n${table(rows, '  ')}` : '';
}
const ROUND_WORDS = { running: 'in review', interrupted: 'interrupted' };

export function casesText(cases: CaseSummary[], hidden = 0): string {
  const rest = hidden > 0 && `Ended, and not shown: ${counted(hidden, 'case')}. See "gainsay status --all".`;
  if (cases.length === 0 && rest) return `No live cases. ${rest}`;
  if (cases.length === 0)
    return 'No cases yet. Start one with "gainsay review FILE", or "gainsay review" for your change.';
  const row = (summary: CaseSummary): string[] => [
    oneLine(summary.case),
    standingText(summary),
    `${summary.open_findings} open${summary.unfinished_run ? `, in ${summary.unfinished_run}` : ''}${summary.review_due && !summary.ended && !summary.unfinished_round ? ', review due' : ''}`,
    oneLine(summary.updated.slice(0, 10)),
    paint('dim', subjectText(summary)),
  ];
  return paragraphs(table(cases.map(row)), rest);
}

export function backlogText({ deferred }: Backlog): string {
  const entries = deferred.map((finding) => {
    const place = finding.path && paint('dim', oneLine([finding.path, finding.line ?? []].flat().join(':')));
    return `${[oneLine(finding.case), headline(finding), place].filter(Boolean).join('  ')}\n  ${oneLine(finding.answer ?? '')}`;
  });
  return entries.join('\n') || 'No finding is deferred.';
}

/** All but the next step, which each face words in its own terms. */
export function caseText(result: CaseStatus, { listed, verdicts }: Limits): string {
  const openFirst = result.findings.toSorted((a, b) => Number(b.state === 'open') - Number(a.state === 'open'));
  const round = result.rounds.at(-1);
  const outcome =
    round && (round.outcome ? painted(round.outcome) : ROUND_WORDS[result.unfinished_round?.state ?? 'interrupted']);
  return paragraphs(
    `${paint('bold', oneLine(result.case))}  ${standingText(result)}  ${paint('dim', subjectText(result))}`,
    ...result.problems.slice(1).map(oneLine),
    round &&
      `Round ${round.round}: ${outcome}${round.reason ? `, ${oneLine(round.reason)}` : ''}\n${reviewList(round.reviews)}`,
    result.findings.length > 0 && `Findings, ${result.open_findings} open:\n${findingList(openFirst, listed)}`,
    result.verdicts.length > 0 && `Verdicts:\n${verdictList(result.verdicts.slice(-verdicts))}`,
    obstaclesText(result),
  );
}

function standingText({ standing, last_verdict: last, unfinished_round: round, ended }: CaseSummary): string {
  if (round && !ended && standing !== 'approved' && standing !== 'damaged') return painted(ROUND_WORDS[round.state]);
  const word = painted(standing === 'unbound' && last ? last.verdict : standing);
  return ended ? `${word}, ${ended.replace('-', ' ')}` : word;
}

function subjectText({ subject }: CaseSummary): string {
  if (!subject) return 'bound to no content';
  const what = subject.base
    ? `${counted(subject.files.length, 'file')} against ${subject.base.name}`
    : (subject.path ?? subject.files.join(', '));
  return oneLine(`${what}, as of ${shortDigest(subject.digest)}`);
}
