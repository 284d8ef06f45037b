import type { Case, Finding } from '../core/case.js';
import { currentGist, isLintOnly, otherClaimText, ranked } from '../core/finding.js';
import { oneLine, shortened } from '../core/text.js';
import { grounderFor, type Snapshot } from './grounding.js';

/** What a later round is told about one earlier finding. */
export interface Recollection {
  path: string | null;
  line: number | null;
  quote: string | null;
  text: string;
}

/** The findings that reviewers have not let go, each with the author's answer. */
export function recollectionsOf(kase: Case): Recollection[] {
  return ranked(kase.findings.filter((finding) => !finding.settled && !isLintOnly(finding))).map((finding) => {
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
  return `The author's answer (${state === 'open' ? 'still open' : state}): ${given.text}`;
}
