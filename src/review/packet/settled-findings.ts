import type { Case, Finding } from '../../core/case.js';
import { summarizeFinding } from '../../core/finding.js';
import { oneLine, shortened } from '../../core/text.js';

const FINDINGS_TOLD = 20;
const WORDS_LENGTH = 400;

/** The findings on these paths that a reviewer withdrew or a person decided, each with the reason, the latest first. */
export function describeSettled(cases: Case[], paths: string[]): string[] {
  const changed = new Set(paths);
  return cases
    .flatMap((kase) => kase.findings)
    .filter((finding) => finding.claims.some(({ path }) => path !== null && changed.has(path)))
    .flatMap((finding) => {
      const reasons = explainSettlement(finding);
      return reasons ? { finding, reasons, at: finding.answers.at(-1)?.at ?? '' } : [];
    })
    .sort((a, b) => b.at.localeCompare(a.at))
    .slice(0, FINDINGS_TOLD)
    .map(({ finding, reasons }) => {
      const { path, title, quote } = summarizeFinding(finding);
      const lines = [`${path}: ${title}`, ...(quote ? [`Quote: ${quote}`] : []), ...reasons];
      return lines.map((line) => shortened(oneLine(line), WORDS_LENGTH)).join('\n  ');
    });
}

/** Null unless it is settled. The author's word alone, or reviewers' silence about it, settles nothing. */
function explainSettlement({ state, settled, disposition, answers }: Finding): string[] | null {
  if (state === 'decided') return [`A person decided: ${disposition?.text}`];
  const { disposition: last, unsigned } = answers.at(-1) ?? {};
  if (!settled || unsigned || state === 'addressed' || last?.workflow !== 'review' || last.status !== 'withdrawn')
    return null;
  const answer = answers.findLast(({ round }) => round === null)?.disposition;
  return [...(answer ? [`The author answered: ${answer.text}`] : []), `Withdrawn by ${last.text}`];
}
