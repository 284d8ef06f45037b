import markdownIt, { type Token } from 'markdown-it';
import { printable } from '../core/text.js';

/* Markdown from users and models. Its HTML stays text, it loads nothing, and its links lead only to the web. */

/** A document's headings sit under the page's own two levels. */
const HEADING_SHIFT = 2;
const FRONT_MATTER = /^---\n([\s\S]*?\n)---(?=\n)/;
const TASK_BOX = /^\[([ xX])\]\s/;

const documents = markdownIt();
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

/** What a reader sees of some inline Markdown: no emphasis marks, and no link targets. */
export function visibleText(markdown: string): string {
  const tokens = documents.parseInline(markdown, {}).flatMap(({ children }) => children ?? []);
  return tokens.map(({ content }) => content).join('');
}

/** A document's tokens, made safe to render. */
export function parseDocument(text: string): Token[] {
  const tokens = documents.parse(printable(text).replace(FRONT_MATTER, '~~~~yaml\n$1~~~~'), {});
  for (const [at, token] of tokens.entries()) {
    restrictToken(token);
    if (token.type === 'list_item_open') addTaskBox(token, tokens[at + 2]);
  }
  return tokens;
}

export function renderTokens(tokens: Token[]): string {
  return documents.renderer.render(tokens, documents.options, {});
}

export function renderInlineTokens(tokens: Token[]): string {
  return documents.renderer.renderInline(tokens, documents.options, {});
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

/** Shows the `[ ]` or `[x]` at the start of a list item as a box. */
function addTaskBox(item: Token, inline: Token | undefined): void {
  const first = inline?.type === 'inline' && TASK_BOX.test(inline.content) ? inline.children?.[0] : undefined;
  const box = first?.type === 'text' ? TASK_BOX.exec(first.content) : null;
  if (!first || !box) return;
  first.content = first.content.slice(box[0].length);
  const state = box[1] === ' ' ? 'aria-label="To do"' : 'aria-label="Done" checked';
  const content = `<input type="checkbox" disabled ${state}>`;
  inline?.children?.unshift(Object.assign(new markdownIt.Token('html_inline', '', 0), { content }));
  item.attrJoin('class', 'task');
}
