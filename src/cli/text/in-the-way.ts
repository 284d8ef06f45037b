import type { NextStep } from '../../core/next-step.js';
import { counted, joinNames, lines, oneLine, shortened } from '../../core/text.js';
import type { GateResult } from '../../verdicts/gate.js';
import type { InTheWay } from '../../verdicts/in-the-way.js';
import { paint } from '../output.js';

const ITEMS_SHOWN = 15;
const CHANGES_SHOWN = 12;

export function openOrClosed(isOpen: boolean): string {
  return isOpen ? paint('green', 'open') : paint('red', 'closed');
}

export function obstaclesText({ in_the_way: obstacles }: Pick<InTheWay, 'in_the_way'>): string {
  // If the only obstacle is that there is no review, the first line has said so already.
  if (obstacles.every(({ kind }) => kind === 'unreviewed')) return '';
  const texts = obstacles.map(({ text }) => oneLine(text));
  return lines('In the way:', ...firstLines(texts, ITEMS_SHOWN));
}

/** Coding agents read terminal output too, so a step that only a person may take says so. */
export function nextText(next: NextStep | null): string {
  if (!next) return '';
  const lead = next.who === 'person' ? 'Next, for a person and not their agent:' : 'Next:';
  const options = next.action === 'respond' ? '  (or --rebutted, --deferred, --not-applicable)' : '';
  const text = oneLine(next.text);
  return next.command ? `${text}\n${lead} ${oneLine(next.command)}${options}` : `${lead} ${text}`;
}

/** What changed since the last review, what an approval did not cover, and what is in the way. */
export function gateDetails(result: GateResult): string {
  const { unseen, changed_references: references } = result;
  const files = unseen.map(({ path, reason }) => `${path} (${reason})`);
  return lines(
    changedText(result.changed),
    unseen.length > 0 && oneLine(`Reviewers did not see: ${joinNames(files, ITEMS_SHOWN)}.`),
    references.length > 0 && oneLine(`A reference has changed since this approval: ${references.join(', ')}.`),
    obstaclesText(result),
  );
}

export function changedText(changed: string[]): string {
  const shown = changed.map((line) => shortened(oneLine(line), 160));
  return lines(...firstLines(shown, CHANGES_SHOWN));
}

/** The first lines of a list, indented, and a count of the rest. */
function firstLines(all: string[], limit: number): string[] {
  const rest = all.length > limit ? [`and ${counted(all.length - limit, 'other')}`] : [];
  return [...all.slice(0, limit), ...rest].map((line) => `  ${line}`);
}
