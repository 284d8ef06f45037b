import { canBlock, findingNeed } from '../../core/blocking.js';
import type { Case, Finding } from '../../core/case.js';
import { currentGist, isLintOnly, otherClaimText, ranked } from '../../core/finding.js';
import type { History } from '../../core/obstacles.js';
import { oneLine, shortened } from '../../core/text.js';
import { grounderFor, type Snapshot } from '../ground/grounding.js';

/** What a later round is told about one earlier finding. */
export interface Recollection {
  path: string | null;
  line: number | null;
  quote: string | null;
  text: string;
}

/** The findings that reviewers have not let go, each with the author's answer. */
export function recollectionsOf(kase: Case, history: History): Recollection[] {
  const own = kase.findings.filter((finding) => isUnresolved(finding, history.digest));
  return ranked([...own, ...findingsOfOtherCases(kase, history)]).map((finding) => {
    const { title, severity, path, line, location, quote, why, also } = currentGist(finding);
    const details = [
      path && `Where: ${location ?? `${path}${line === null ? '' : `:${line}`}`}`,
      quote && `Quote: ${quote}`,
      why !== title && why && `Why: ${why}`,
      ...also.map((other) => otherClaimText(other)),
      answerOf(finding),
    ];
    const lines = [`${finding.label} (${severity}): ${title}`, ...details].flatMap((one) => (one ? oneLine(one) : []));
    return { path, line, quote, text: lines.join('\n  ') };
  });
}

/** The serious findings that other cases hold against the same work. Each is labelled with its case, as in `plan/F1`. */
export function findingsOfOtherCases(kase: Case, { cases, digest }: History): Finding[] {
  return cases
    .filter(({ id }) => id !== kase.id)
    .flatMap((other) =>
      other.findings
        .filter((finding) => canBlock(finding) && isUnresolved(finding, digest))
        .map((finding) => ({ ...finding, label: `${other.label}/${finding.label}` })),
    );
}

function isUnresolved(finding: Finding, digest: string): boolean {
  return !isLintOnly(finding) && (!finding.settled || findingNeed(finding, digest) !== null);
}

const SURROUNDING_LINES = 12;

/** Adds the lines around a finding, for a packet that may not otherwise hold them. */
export function surroundingsOf(recollection: Recollection, snapshot: Snapshot): Recollection {
  const { path, line } = grounderFor(snapshot)(recollection);
  const text = path === null ? null : snapshot.read(path);
  if (text === null || line === null) return recollection;
  const first = Math.max(1, line - SURROUNDING_LINES);
  const lines = text.split('\n', line + SURROUNDING_LINES).slice(first - 1);
  const excerpt = lines.map((one) => `  | ${shortened(one, 300)}`).join('\n');
  return { ...recollection, text: `${recollection.text}\n  The file now, from line ${first}:\n${excerpt}` };
}

function answerOf({ answers, state }: Finding): string {
  const given = answers.findLast(({ round }) => round === null)?.disposition;
  if (!given) return 'The author has not answered.';
  if (given.workflow === 'decide') return `A person's decision: ${given.text}`;
  return `The author's answer (${state === 'open' ? 'still open' : state}): ${given.text}`;
}
