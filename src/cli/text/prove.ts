import { countProofs } from '../../core/proof-view.js';
import type { FindingView } from '../../core/public-views.js';
import { lines, oneLine, paragraphs, shellWord } from '../../core/text.js';
import { placeText } from '../../views/words.js';
import type { ProofReport } from '../../workflows/prove/effects/report.js';
import { paint } from '../output.js';
import { headline } from './findings.js';
import { nextText, obstaclesText } from './in-the-way.js';
import { proofText } from './proof.js';

const INDENT = '    ';

/** The end of `prove`: each finding with what Gainsay saw, and the one thing to do next. */
export function proofReportText(report: ProofReport & { case: string }): string {
  const { findings, kept, in_the_way, next, case: name } = report;
  const shown = new Set(findings.map(({ id }) => id));
  // The findings above speak for themselves.
  const others = in_the_way.filter((one) => !(one.case === name && shown.has(one.finding ?? '')));
  const canKeep = findings.some(
    ({ proof, reproduction }) => proof === 'proven' && reproduction?.base && reproduction.files.length > 0,
  );
  return paragraphs(
    ...findings.map(findingProofText),
    `${paint('bold', countProofs(findings))}  case ${oneLine(name)}`,
    kept.length > 0 && lines('Kept as regression tests, unstaged:', ...kept.map((path) => `  ${oneLine(path)}`)),
    obstaclesText({ in_the_way: others }),
    lines(
      next ? nextText(next) : 'The gate is open for exactly this content.',
      canKeep &&
        kept.length === 0 &&
        next &&
        `      or first add the tests to your project: gainsay prove ${shellWord(oneLine(name))} --keep`,
    ),
  );
}

function findingProofText(finding: FindingView): string {
  const place = placeText(finding);
  return lines(
    `${headline(finding)}${place && `  ${paint('dim', place)}`}`,
    proofText(finding, INDENT) || `${INDENT}${paint('dim', 'Unproven. No reproduction was asked for.')}`,
  );
}
