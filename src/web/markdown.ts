import markdownIt, { type Token } from 'markdown-it';
import { printable } from '../core/text.js';
import { highlightedLines } from './highlight.js';

/* Markdown from users and models. Its HTML stays text, it loads nothing, and its links lead only to the web. */

/** What to put around a block that findings cite. All three are our own HTML. */
export interface Annotation {
  notes: string;
  marks: string;
  tone: string;
}

/** A document's headings sit under the page's own two levels. */
const HEADING_SHIFT = 2;
const FRONT_MATTER = /^---\n([\s\S]*?\n)---(?=\n)/;
const LEAVES = ['inline', 'fence', 'code_block', 'tr_open'];

const documents = markdownIt({
  highlight: (code, language) => highlightedLines(code.replace(/\n$/, '').split('\n'), language).join('\n'),
});
// `restrictToken` decides which links are live, and keeps the words of the rest.
documents.validateLink = () => true;
documents.renderer.rules.image = (tokens, at) =>
  `<span class="image">Image: ${documents.utils.escapeHtml(tokens[at]?.content || 'not loaded')}</span>`;

/** Replies are not Markdown by contract, and `__init__` must stay as it is. Only code is set apart. */
const plainTexts = markdownIt('zero', { breaks: true }).enable(['backticks', 'fence', 'newline']);

export function renderPlainText(text: string): string {
  return plainTexts.render(printable(text));
}

export function renderInline(text: string): string {
  return plainTexts.renderInline(printable(text));
}

/** A line of Gainsay's own Markdown, without the escapes that kept a model's words in it as text. */
export function unescaped(markdown: string): string {
  return documents.utils.unescapeAll(markdown);
}

/** Each item goes with the block that holds its line, or else the nearest one above. */
export function renderDocument<Item>(
  text: string,
  cited: { line: number; item: Item }[],
  annotate: (items: Item[]) => Annotation,
): string {
  const tokens = documents.parse(printable(text).replace(FRONT_MATTER, '~~~~yaml\n$1~~~~'), {});
  for (const token of tokens) restrictToken(token);
  const leaves = [...tokens.keys()].filter((at) => tokens[at]?.map && LEAVES.includes(tokens[at].type));
  const items = new Map<number, Item[]>();
  let leaf = 0;
  for (const { line, item } of cited.toSorted((a, b) => a.line - b.line)) {
    while ((tokens[leaves[leaf + 1] ?? -1]?.map?.[0] ?? Infinity) < line) leaf++;
    const at = leaves[leaf] ?? -1;
    items.set(at, [...(items.get(at) ?? []), item]);
  }

  const blocks = new Map<number, { end: number; notes: string }>();
  for (const [at, own] of items) {
    const { notes, marks, tone } = annotate(own);
    const [start, end] = mark(tokens, at, marks, tone);
    blocks.set(start, { end, notes: (blocks.get(start)?.notes ?? '') + notes });
  }
  const starts = new Map([...blocks].map(([start, { notes }]) => [start, notes]));
  const ends = new Set([...blocks.values()].map(({ end }) => end));
  const annotated = tokens.flatMap((token, at) => [
    ...(starts.has(at)
      ? [htmlToken(`<div class="noted"><div class="level"></div><div class="notes">${starts.get(at)}</div><div>`)]
      : []),
    token,
    ...(ends.has(at) ? [htmlToken('</div></div>')] : []),
  ]);
  return (starts.get(-1) ?? '') + documents.renderer.render(annotated, documents.options, {});
}

/** Marks the leaf at `at`, and gives the first and last token of the block that its notes stand beside. */
function mark(tokens: Token[], at: number, marks: string, tone: string): [start: number, end: number] {
  const leaf = tokens[at];
  if (leaf?.type === 'inline') {
    const [open, close] = [htmlToken(`<span class="cited ${tone}">`), htmlToken(`</span>${marks}`)];
    leaf.children = [open, ...(leaf.children ?? []), close];
    return [at - 1, at + 1];
  }
  leaf?.attrJoin('class', `cited ${tone}`);
  if (leaf?.type !== 'tr_open') return [at, at];
  let [start, end] = [at, at];
  while (tokens[start]?.type !== 'table_open') start--;
  while (tokens[end]?.type !== 'table_close') end++;
  const cell = tokens[at + 2];
  cell?.children?.push(htmlToken(marks));
  return [start, end];
}

function restrictToken(token: Token): void {
  if (token.type.startsWith('heading_')) token.tag = `h${Math.min(Number(token.tag.slice(1)) + HEADING_SHIFT, 6)}`;
  // The content security policy allows no style attribute.
  const alignment = /^text-align:(\w+)$/.exec(String(token.attrGet('style')))?.[1];
  if (alignment) token.attrs = [['class', alignment]];
  let isLive = false;
  for (const child of token.children ?? []) {
    if (child.type === 'link_open') {
      const target = String(child.attrGet('href'));
      isLive = /^(?:https?:\/\/|mailto:)/i.test(target);
      if (isLive) child.attrSet('rel', 'noreferrer');
      else child.attrs = [['title', target]];
    }
    if (child.type.startsWith('link_') && !isLive) child.tag = 'span';
  }
}

function htmlToken(content: string): Token {
  return Object.assign(new markdownIt.Token('html_inline', '', 0), { content });
}
