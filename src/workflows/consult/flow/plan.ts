import { fenced, inline } from '../../../core/markdown.js';
import { counted, MAX_EDITS, normalized, oneLine, paragraphs, printable, shortened } from '../../../core/text.js';
import { listHunks } from '../../steps/hunks.js';
import type { ConsultSeen } from './contract.js';
import { namedReferences } from './references.js';
import { makeSectionReader } from './sections.js';
import type { ClientAnswer } from './state.js';

export const PLAN_SECTIONS = [
  'Outcome',
  'Context',
  'Decisions',
  'Approach',
  'Constraints',
  'References',
  'Out of scope',
  'Risks',
] as const;

export const MAX_PLAN_BYTES = 256 * 1024;

export function requestQuote(request: string): string {
  return `The request, in the client's words:\n\n${fenced(request)}`;
}

/** What the client chose, or their own words with the options that those may refer to. */
export function answerText({ options, sample, words, option }: ClientAnswer): string {
  const shown = sample && `The client was shown:\n\n${fenced(sample)}`;
  const chosen = options.find(({ id }) => id === option);
  if (chosen) return paragraphs(shown, `The client chose: ${chosen.text}`);
  const offered = options.map(({ text }, index) => `(${index + 1}) ${text}`).join(' ');
  return paragraphs(shown, offered && `Offered: ${offered}`, "In the client's words:", fenced(words));
}

export function decisionQuote(decision: ClientAnswer, index: number): string {
  return `**D${index + 1}. ${decision.title}**\n\n${answerText(decision)}`;
}

export function renderPlan(title: string, bodies: Record<(typeof PLAN_SECTIONS)[number], string>): string {
  const sections = PLAN_SECTIONS.map((name) => `## ${name}\n\n${printable(bodies[name]).trim()}\n`);
  return [`# ${inline(title)}\n`, ...sections].join('\n');
}

/** Adds blocks of text at the end of a section, which is itself added if the plan lacks it. */
export function appendTo(plan: string, title: string, blocks: string[]): string {
  if (blocks.length === 0) return plan;
  const added = blocks.join('\n\n');
  const [section] = makeSectionReader(plan)(title);
  if (!section) return `${plan.trimEnd()}\n\n## ${title}\n\n${added}\n`;
  const lines = plan.split('\n');
  const rest = lines.slice(section.to).join('\n');
  return `${lines.slice(0, section.to).join('\n').trimEnd()}\n\n${added}\n${rest && `\n${rest}`}`;
}

/** Those of the eight sections that the plan has once, with something in them. */
export function listFilledSections(plan: string): string[] {
  const titled = makeSectionReader(plan);
  return PLAN_SECTIONS.filter((name) => {
    const found = titled(name);
    return found.length === 1 && found[0]?.body !== '';
  });
}

/** Every rule that a plan from the author breaks. `quotes` are the client's words. */
export function checkPlan(
  plan: string,
  must: { sections: readonly string[]; quotes: string[] },
  seen: ConsultSeen,
): string[] {
  if (Buffer.byteLength(plan) > MAX_PLAN_BYTES) return [`The plan is over ${MAX_PLAN_BYTES / 1024} KB. Shorten it.`];
  const sound = listFilledSections(plan);
  return [
    ...must.sections
      .filter((name) => !sound.includes(name))
      .map(
        (name) =>
          `The plan needs exactly one section "${name}", with content. Close every code fence, and use ### for subheadings.`,
      ),
    ...must.quotes
      .filter((quote) => !plan.includes(quote))
      .map((quote) => `The plan must keep this text of the client's unchanged: ${shortened(oneLine(quote), 160)}`),
    ...namedReferences(plan).flatMap((name) => seen.referenceProblem(name) ?? []),
  ];
}

/** Applies the edits in order. One whose `old` text is not there exactly once is a violation. */
export function applyEdits(
  plan: string,
  edits: { old: string; new: string }[],
): { text: string; violations: string[] } {
  const violations: string[] = [];
  let text = plan;
  for (const [index, edit] of edits.entries()) {
    const old = normalized(edit.old);
    const at = text.indexOf(old);
    if (at < 0) violations.push(`edits[${index}].old is not in the plan. Copy it exactly, line breaks included.`);
    else if (text.includes(old, at + 1))
      violations.push(`edits[${index}].old is in the plan more than once. Lengthen it.`);
    else text = text.slice(0, at) + printable(edit.new) + text.slice(at + old.length);
  }
  return { text, violations };
}

/** Whether an edit changed more than spacing, and no later edit took it back. */
export function showsEdit(plan: string, edit: { old: string; new: string }): boolean {
  const [whole, before, after] = [oneLine(plan), oneLine(edit.old), oneLine(edit.new)];
  const isRestored = before.includes(after) && whole.includes(before);
  return before !== after && whole.includes(after) && !isRestored;
}

/** A unified diff, and the lines that it adds. */
export function changeBetween(before: string, after: string): { diff: string; added: string[] } {
  const old = new Set(before.split('\n'));
  return {
    diff: listHunks(before, after, MAX_EDITS)?.join('\n') ?? 'Too many lines changed to show.',
    added: after.split('\n').filter((line) => line.trim() !== '' && !old.has(line)),
  };
}

/** `from 410 to 455 words (+11%)`. */
export function describeGrowth(before: string, after: string): string {
  const [from = 0, to = 0] = [before, after].map((text) => text.match(/\S+/g)?.length ?? 0);
  const percent = Math.round(((to - from) / Math.max(from, 1)) * 100);
  return `from ${from.toLocaleString('en')} to ${counted(to, 'word')} (${percent < 0 ? '' : '+'}${percent}%)`;
}
