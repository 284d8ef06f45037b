import MarkdownIt from 'markdown-it';

export interface Line {
  line: number;
  text: string;
}

export interface Section {
  title: string;
  level: number;
  start: Line;
  parent: Section | null;
}

/** A heading, a paragraph, a table row, or a stretch of HTML or code, as it stands in the source. */
export interface Block {
  kind: 'heading' | 'prose' | 'html' | 'code';
  lines: Line[];
  /** For a heading, the section that it opens. */
  section: Section | null;
  /** What introduces a list item: the item or paragraph above its list. */
  lead: Block | null;
  quoted: boolean;
  /** Set if it is the first block of a list item. `depth` starts at 1, and `number` is empty for a bullet. */
  item: { depth: number; number: string } | null;
}

const parser = new MarkdownIt({ html: true }).disable(['inline', 'reference']);

const KINDS: Record<string, Block['kind']> = {
  heading_open: 'heading',
  paragraph_open: 'prose',
  tr_open: 'prose',
  html_block: 'html',
  fence: 'code',
  code_block: 'code',
};

export function readLines(text: string): Line[] {
  return text.split('\n').map((line, index) => ({ line: index + 1, text: line }));
}

export function inlineText(block: Block): string {
  return block.lines.map((line) => line.text).join('\n');
}

/** Whether the section, or one that holds it, has such a title. */
export function isUnder(section: Section | null, title: RegExp): boolean {
  return section !== null && (title.test(section.title) || isUnder(section.parent, title));
}

export function outline(text: string): Block[] {
  const lines = readLines(text);
  // The parser would count a stray carriage return as a line of its own.
  const tokens = parser.parse(withoutFrontmatter(text).replaceAll('\r', ' '), {});
  const blocks: Block[] = [];
  const leads: (Block | null)[] = [];
  let section: Section | null = null;
  let quotes = 0;
  for (const [index, token] of tokens.entries()) {
    if (token.type.startsWith('blockquote')) quotes += token.nesting;
    if (token.type.endsWith('list_open')) leads.push(blocks.at(-1) ?? null);
    if (token.type.endsWith('list_close')) leads.pop();
    const kind = KINDS[token.type];
    const own = kind && token.map ? lines.slice(...token.map) : [];
    if (!kind || !own[0]) continue;
    if (kind === 'heading') {
      const level = Number(token.tag.slice(1));
      const parent: Section | null = above(section, level);
      section = { title: tokens[index + 1]?.content.slice(0, 200) ?? '', level, start: own[0], parent };
    }
    const before = tokens[index - 1];
    const item = before?.type === 'list_item_open' ? { depth: leads.length, number: before.info } : null;
    blocks.push({ kind, lines: own, section, lead: leads.at(-1) ?? null, quoted: quotes > 0, item });
  }
  return blocks;
}

function above(section: Section | null, level: number): Section | null {
  return section && section.level >= level ? above(section.parent, level) : section;
}

/** Blanked rather than cut, to keep the line numbers. */
function withoutFrontmatter(text: string): string {
  const end = /^---\n[\w-]+:/.test(text) ? text.indexOf('\n---\n') : -1;
  return end < 0 ? text : text.slice(0, end + 4).replace(/[^\n]/g, '') + text.slice(end + 4);
}
