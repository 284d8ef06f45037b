import { canBlock, findingNeed } from '../../core/blocking.js';
import type { Case, Finding } from '../../core/case.js';
import { citePlace, isDeclined, isLintOnly, otherClaimText, ranked, summarizeFinding } from '../../core/finding.js';
import type { History } from '../../core/obstacles.js';
import type { Policy } from '../../core/policy.js';
import type { Severity } from '../../core/review.js';
import { oneLine, shortened } from '../../core/text.js';
import type { Citation, Snapshot } from '../../subjects/rules/snapshot.js';
import { grounderFor } from '../ground/grounding.js';

/** What a later round is told about one earlier finding. */
export interface EarlierFinding extends Citation {
  text: string;
}

/** The findings that reviewers have not let go, each with the author's answer. */
export function listEarlierFindings(kase: Case, history: History, policy: Policy): EarlierFinding[] {
  const own = kase.findings.filter(
    (finding) => isUnresolved(finding, history.digest) || isLintAnswerToCheck(finding, policy),
  );
  return ranked([...own, ...findingsOfOtherCases(kase, history, policy.block_on)]).map((finding) => {
    const { title, severity, path, line, location, quote, why, also } = summarizeFinding(finding);
    const details = [
      path && `Where: ${location ?? citePlace(path, line)}`,
      quote && `Quote: ${quote}`,
      why !== title && why && `Why: ${why}`,
      ...also.map((other) => otherClaimText(other)),
      describeAnswer(finding),
    ];
    const lines = [`${finding.label} (${severity}): ${title}`, ...details].flatMap((one) => (one ? oneLine(one) : []));
    return { path, line, quote, text: lines.join('\n  ') };
  });
}

/** The serious findings that other cases hold against the same work. Each is labelled with its case, as in `plan/F1`. */
export function findingsOfOtherCases(kase: Case, { cases, digest }: History, blockOn?: Severity): Finding[] {
  return cases
    .filter(({ id }) => id !== kase.id)
    .flatMap((other) =>
      other.findings
        .filter((finding) => (canBlock(finding) || canBlock(finding, blockOn)) && isUnresolved(finding, digest))
        .map((finding) => ({ ...finding, label: `${other.label}/${finding.label}` })),
    );
}

function isUnresolved(finding: Finding, digest: string): boolean {
  return !isLintOnly(finding) && (!finding.settled || findingNeed(finding, digest) !== null);
}

/** Lint takes the author's word. Under `policy.signers` that opens no gate, so reviewers have to see it. */
function isLintAnswerToCheck(finding: Finding, { signers, block_on }: Policy): boolean {
  return (
    Boolean(signers) && isLintOnly(finding) && isDeclined(finding) && !finding.settled && canBlock(finding, block_on)
  );
}

const SURROUNDING_LINES = 12;

/** Adds the lines around a finding, for a packet that may not otherwise hold them. */
export function addSurroundings(earlierFinding: EarlierFinding, snapshot: Snapshot): EarlierFinding {
  const { path, line } = grounderFor(snapshot)(earlierFinding);
  const text = path === null ? null : snapshot.read(path);
  if (text === null || line === null) return earlierFinding;
  const first = Math.max(1, line - SURROUNDING_LINES);
  const lines = text.split('\n', line + SURROUNDING_LINES).slice(first - 1);
  const excerpt = lines.map((one) => `  | ${shortened(one, 300)}`).join('\n');
  return { ...earlierFinding, text: `${earlierFinding.text}\n  The file now, from line ${first}:\n${excerpt}` };
}

function describeAnswer({ answers, state }: Finding): string {
  const { disposition: given, unsigned } = answers.findLast(({ round }) => round === null) ?? {};
  if (!given) return 'The author has not answered.';
  if (unsigned) return `The author's claim, which nobody has checked: ${given.text}`;
  if (given.workflow === 'prove') return given.text;
  if (given.workflow === 'decide') return `A person's decision: ${given.text}`;
  return `The author's answer (${state === 'open' ? 'still open' : state}): ${given.text}`;
}
