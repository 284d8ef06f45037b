import type { RawFinding, Severity } from '../../core/review.js';
import { excerptLine, lintFindingAt } from './finding.js';
import { type Block, inlineText, isUnder } from './outline.js';

const MARK = '(?:TODO|TBD|TBC|FIXME)';
/** The start of a line, a table cell, a sentence, a value or a bracket. */
const OPENING = String.raw`(?:^[-+\d.)#\s]{0,12}(?:\[[ x]\] )?|[|:(\[.;—–=] ?| - |<!-- ?)`;

const FORMS: { pattern: RegExp; severity: Severity }[] = [
  { pattern: new RegExp(String.raw`${OPENING}${MARK} ?(?:$|[|)\]:;—–(]|\.(?!\w)|--?[ >])`), severity: 'major' },
  { pattern: /\b(?:is|are|still|remains?) TB[DC]\b/, severity: 'major' },
  { pattern: /(?:^(?:- )?|: )(?:tbd|to be (?:determined|decided|written))\.?$/i, severity: 'major' },
  { pattern: /\blorem ipsum dolor\b|^lorem ipsum\b/i, severity: 'major' },
  {
    pattern: /(?<![\w\]])\[(?:needs clarification|insert|describe|fill in|your|placeholder)\b[^[\]]{0,200}\](?![([:])/i,
    severity: 'major',
  },
  { pattern: /\bNEEDS CLARIFICATION\b/, severity: 'major' },
  { pattern: /<(?:insert|describe|fill in) [^<>=]{1,200}>/i, severity: 'major' },
  { pattern: /(?<![\w\]])\[(?:(?:feature|project|phase) name|title|description|date)\](?![([:])/i, severity: 'minor' },
  { pattern: /(?<=: )\[[A-Z][a-z]+(?: [a-z]+){1,12}\]$/, severity: 'minor' },
  {
    pattern: new RegExp(`${OPENING}${MARK} (?!(?:list|item|comment|marker|app|note)s?\\b|and |or )[a-z]`),
    severity: 'minor',
  },
  { pattern: /(?<![\w/])TBD(?![\w/])|\bTODO: /, severity: 'minor' },
];

const TALK_OF_PLACEHOLDERS =
  /\b(?:remov\w+|resolv\w+|delet\w+|replac\w+|clean\w*|grep\w*|search\w*|scan\w*|flag\w*|detect\w*|contain\w*|no|any|all|every)(?: [\w,/]+){0,3} \(?(?:TODO|TBD|FIXME)|(?:TODO|TBD|FIXME)[,/] ?(?:TODO|TBD|FIXME)/;
/** Spec Kit's checklists and guidelines name its marker without being one: "No [NEEDS CLARIFICATION] markers remain". */
const NAMED_MARKER = new RegExp(
  [
    String.raw`\b(?:no|zero|all|any|each|every|without|resolv(?:e[sd]?|ing))(?: (?:the|of|remaining|unresolved|open|outstanding|other)){0,3} \[?needs clarification(?::? ?(?:\.{3}|…)?\]|(?!:))`,
    String.raw`\[?needs clarification\]?(?= (?:markers?|tags?|items?|entries|flags?|placeholders?|points?|remain\w*|(?:are |were |have been )?resolved)\b)`,
    String.raw`\[needs clarification: specific question\]`,
  ].join('|'),
  'gi',
);
const MEANT_TO_BE_OPEN = /\b(?:open (?:questions?|issues?|points?)|unresolved|future work|out of scope|sign-?off)\b/i;

/** Markers and template text that stand where content should be. */
export function placeholders(path: string, blocks: Block[]): RawFinding[] {
  return blocks.filter(shouldBeFinished).flatMap((block) => {
    const visible = withoutMentions(inlineText(block)).split('\n');
    return block.lines.flatMap((line, index) => {
      const severity = ratePlaceholder(visible[index] ?? '', block);
      if (!severity) return [];
      return lintFindingAt(path, line, {
        title: `Placeholder left in: ${excerptLine(line.text)}`,
        severity,
        why: 'Whoever works from this document has to guess what belongs here.',
        fix: 'Write the missing content, or move it to the open questions.',
      });
    });
  });
}

function shouldBeFinished(block: Block): boolean {
  return block.kind !== 'code' && !block.quoted && !isUnder(block.section, MEANT_TO_BE_OPEN);
}

/** A word in code or in quotation marks is being talked about. */
function withoutMentions(text: string): string {
  return text.replace(/``[^`]{1,300}``|`[^`]{1,300}`|"[^"\n]{1,200}"|“[^”\n]{1,200}”/g, (span) =>
    span.replace(/[^\n]+/g, '_'),
  );
}

function ratePlaceholder(line: string, block: Block): Severity | null {
  const text = line.replaceAll('*', '').replace(/\s+/g, ' ').replace(NAMED_MARKER, '_').trim();
  if (namesTodoList(text, block) || TALK_OF_PLACEHOLDERS.test(text.replace(/^./, (first) => first.toLowerCase()))) {
    return null;
  }
  return FORMS.find(({ pattern }) => pattern.test(text))?.severity ?? null;
}

/** `TODO` as a heading, a column or a task's status labels work; it does not stand in for text. */
function namesTodoList(text: string, block: Block): boolean {
  return (
    (block.kind === 'heading' && /^(?:#+ )?TODO:?$/.test(text)) || /^TODO:$|\| ?TODO ?\||\b[Ss]tatus: TODO\b/.test(text)
  );
}
