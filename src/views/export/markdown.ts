import type { Case, Finding, Round, Verdict } from '../../core/case.js';
import { citePlace, otherClaimText } from '../../core/finding.js';
import { fenced, inline, section, table } from '../../core/markdown.js';
import { findingView, roundView, verdictView } from '../../core/public-views.js';
import { findOwnPath, listFiles, type Subject, shortDigest } from '../../core/subject.js';
import { counted, paragraphs } from '../../core/text.js';
import { type Exporter, findingsIn } from './export.js';

export const exporter: Exporter = ({ kase, round }) => {
  const findings = findingsIn(kase, round);
  const open = findings.filter(({ state }) => state === 'open').length;
  const subject = round?.subject ?? kase.subject;
  const verdicts = kase.verdicts.filter(
    ({ source }) => !round || (source.kind === 'round' && source.round === round.id),
  );
  const findingTexts = findings.map((finding) => findingText(kase, finding));
  const blocks = [
    `# Case ${inline(kase.label)}`,
    `${subject ? `${subjectLine(subject)} ` : ''}${counted(findings.length, 'finding')}, ${open} open.`,
    ...kase.problems.map(({ message }) => `**The record cannot be trusted.** ${inline(message)}`),
    ...section('## Verdicts', verdicts.length > 0 ? [verdicts.map((one) => verdictLine(kase, one)).join('\n')] : []),
    ...section('## Findings', findingTexts),
    ...section('## Rounds', (round ? [round] : kase.rounds).flatMap(roundBlocks)),
  ];
  return `${blocks.join('\n\n')}\n`;
};

function subjectLine(subject: Subject): string {
  const what =
    subject.kind === 'change'
      ? `A change to ${counted(subject.paths.length, 'file')} on ${inline(subject.branch)}`
      : inline(findOwnPath(subject) ?? listFiles(subject).join(', '));
  return `${what}, revision \`${shortDigest(subject.digest)}\`.`;
}

function verdictLine(kase: Case, verdict: Verdict): string {
  const { label, origin, at, digest, message } = verdictView(kase, verdict);
  const revision = digest ? ` for \`${shortDigest(digest)}\`` : '';
  const words = `by ${inline(origin)}${revision}, ${inline(at.slice(0, 10))}. ${inline(message)}`;
  return `- Cycle ${inline(label)}: **${verdict.verdict}** ${words}`.trimEnd();
}

function findingText(kase: Case, finding: Finding): string {
  const view = findingView(kase, finding);
  const { id, title, severity, state, path, line, reviewers, grounding, quote, why, fix } = view;
  const facts = [
    `**${severity}**`,
    view.disputed ? `${state}, disputed` : state,
    path && inline(citePlace(path, line)),
    `raised by ${inline(reviewers.join(', '))}`,
    grounding === 'missing' && 'what it cites is not there',
    view.needs_person && 'needs a person',
  ];
  const others = view.also.map((other) => `- ${inline(otherClaimText(other))}`);
  const answer = finding.disposition?.text;
  return paragraphs(
    `### ${inline(id)}: ${inline(title)}`,
    facts.filter(Boolean).join(' · '),
    quote && fenced(quote),
    inline(why),
    fix && `**Fix:** ${inline(fix)}`,
    others.join('\n'),
    answer && `**Answer:** ${inline(answer)}`,
  );
}

function roundBlocks(round: Round): string[] {
  const { outcome, reason, reviews, at, digest } = roundView(round);
  const rows = reviews.map(({ reviewer, verdict, summary, error, notes }) => [
    inline(reviewer),
    verdict,
    inline([error, summary, ...notes].filter(Boolean).join(' ')),
  ]);
  return [
    `### Round ${inline(round.label)}: ${outcome ?? 'not finished'}`,
    `Revision \`${shortDigest(digest)}\`, ${inline(at.slice(0, 10))}. ${inline(reason ?? '')}`.trimEnd(),
    table(['Reviewer', 'Review', 'Summary'], rows),
  ];
}
