import type { RawFinding } from '../../core/review.js';
import { excerptLine, lintFindingAt } from './finding.js';
import { type Block, inlineText, type Line, type Section } from './outline.js';

const STEP_TITLE = /^\W{0,4}(?:phase|step|task|stage|milestone) \d/i;
/** Generous on purpose: any sign of a check is enough, and judging it is for a model. */
const VERIFICATION =
  /test|\b(?:verif|validat|check|confirm|assert|expect|accept|ensur|measur|benchmark|prove|proof|smoke|inspect|observ|demo|lint|criteri|success|QA\b|CI\b|e2e|curl|rspec|jest|pass(?:es)?\b|exits? (?:0|code|with)|done (?:when|if)|complete when|definition of done|should (?:now )?(?:see|show|print|return))/i;
const ENGLISH = /\b(?:the|and|with|that|add)\b/i;

/** Steps that nobody could tell to be done. A check that belongs to the whole plan covers every step. */
export function unverifiedSteps(path: string, blocks: Block[]): RawFinding[] {
  const checks = blocks.filter((block) => VERIFICATION.test(inlineText(block)));
  const steps = [...new Set(blocks.map((block) => findStep(block.section)))].filter((step) => step !== null);
  if (checks.length === 0) {
    const items = blocks.flatMap((block) => (block.item?.number ? block.lines.slice(0, 1) : []));
    const starts = steps.length > 0 ? steps.map((step) => step.start) : items;
    return blocks.some((block) => ENGLISH.test(inlineText(block))) ? nothingIsVerified(path, starts) : [];
  }
  if (checks.some(coversWholePlan)) return [];

  // Plans often sum up a step under one heading and detail it under another.
  const verified = new Set(checks.map((block) => stepName(findStep(block.section))));
  return steps
    .filter((step) => !verified.has(stepName(step)))
    .map((step) =>
      lintFindingAt(path, step.start, {
        title: `No way to verify "${excerptLine(step.title)}"`,
        severity: 'minor',
        why: 'This step names no test, command or visible result that would show it is done.',
        fix: 'Say how to check the step, and what the check should show.',
      }),
    );
}

function nothingIsVerified(path: string, steps: Line[]): RawFinding[] {
  const [first] = steps;
  if (!first || steps.length < 2) return [];
  return [
    lintFindingAt(path, first, {
      title: 'The plan gives no way to verify its steps',
      severity: steps.length > 2 ? 'major' : 'minor',
      why: 'No step names a test, a command or a visible result, so nobody can tell when the work is done.',
      fix: 'Give each step a check, or add a section on how the whole is verified.',
    }),
  ];
}

function coversWholePlan(check: Block): boolean {
  const step = findStep(check.section);
  if (step) return check.section === step && check.kind === 'heading' && /\b(?:test|verif|validat)/i.test(step.title);
  return (
    check.kind === 'heading' || /^\W{0,6}(?:test|verif|validat|accept|done when)/i.test(check.lines[0]?.text ?? '')
  );
}

/** The outermost step that holds the section. */
function findStep(section: Section | null): Section | null {
  return section && (findStep(section.parent) ?? (STEP_TITLE.test(section.title) ? section : null));
}

function stepName(step: Section | null): string | undefined {
  return step?.title.toLowerCase().match(/[a-z]+ \d[\w.]*/)?.[0];
}
