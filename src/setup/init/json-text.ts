import { getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import stripJsonComments from 'strip-json-comments';
import { cannotEdit, detectLineEnd } from './edit.js';

/* Edits of JSON with comments that touch no other byte. The parser's own `modify` reformats lines and drops comments. */

export type JsonPath = (string | number)[];

/** The value at `path`, or undefined. */
export function valueAt(text: string, path: JsonPath): unknown {
  const node = nodesOn(text, path)[path.length];
  return node && getNodeValue(node);
}

/** Sets `path`, making what leads to it. An index past the end of a list adds to the list. */
export function withValue(text: string, path: JsonPath, value: unknown): string {
  const nodes = nodesOn(text, path);
  const node = nodes.at(-1);
  const eol = detectLineEnd(text);
  if (!node) return withValue(`${text}${/[^\n\uFEFF]$/.test(text) ? eol : ''}{}${eol}`, path, value);
  const [key, ...rest] = path.slice(nodes.length - 1);
  if (key === undefined) return spliced(text, node.offset, endOffset(node), JSON.stringify(value));
  const nested = rest.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
  return withMember(text, node, typeof key === 'string' ? `${JSON.stringify(key)}: ` : '', nested);
}

/** Removes `path`, and each list or object that this leaves empty. */
export function withoutValue(text: string, path: JsonPath): string {
  const nodes = nodesOn(text, path);
  const [parent, node] = [nodes[path.length - 1], nodes[path.length]];
  if (!parent || !node) return text;
  const member = node.parent?.type === 'property' ? node.parent : node;
  const [before, after] = [text.slice(0, member.offset), text.slice(endOffset(member))];
  // Comments become spaces, so offsets hold.
  const bare = stripJsonComments(text);
  const hasComma = bare.slice(endOffset(member)).trimStart().startsWith(',');
  const isFirst = parent.children?.[0] === member;
  const head = hasComma || isFirst ? before : withoutCharacter(before, bare.lastIndexOf(',', member.offset));
  const tail = hasComma ? withoutCharacter(after, bare.indexOf(',', endOffset(member)) - endOffset(member)) : after;
  // The line end after a comment must stay, unless another follows at once.
  const endsInComment = !stripJsonComments(`${head.trimEnd()}}`).endsWith('}');
  const edited = (endsInComment && !/^[ \t]*\r?\n/.test(tail) ? head : head.trimEnd()) + tail;
  const inside = edited.slice(parent.offset + 1, endOffset(parent) - 1 - (text.length - edited.length));
  if (inside.trim() !== '') return edited;
  return path.length > 1
    ? withoutValue(edited, path.slice(0, -1))
    : spliced(text, parent.offset, endOffset(parent), '{}');
}

/** The nodes from the root along `path`, as far as they exist. */
function nodesOn(text: string, path: JsonPath): Node[] {
  const nodes: Node[] = [];
  let node = parseRoot(text);
  for (const [at, key] of path.entries()) {
    if (!node) break;
    if (node.type !== (typeof key === 'number' ? 'array' : 'object')) {
      const name = at === 0 ? 'The top level' : `"${path.slice(0, at).join('.')}"`;
      throw cannotEdit(
        `${name} is not ${typeof key === 'number' ? 'a list' : 'an object'}. Correct that, and run this again.`,
      );
    }
    nodes.push(node);
    // Of two equal keys, the last is the one that counts.
    node =
      typeof key === 'number'
        ? node.children?.[key]
        : node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  }
  return node ? [...nodes, node] : nodes;
}

function parseRoot(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text.replace(/^\uFEFF/, ' '), errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return root;
  const line = text.slice(0, errors[0].offset).split('\n').length;
  throw cannotEdit(`It is not valid JSON at line ${line}. Correct that, and run this again.`);
}

/** Adds a last member to an object or a list, laid out like its neighbours. */
function withMember(text: string, parent: Node, label: string, value: unknown): string {
  const [eol, last] = [detectLineEnd(text), parent.children?.at(-1)];
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const indentAt = (offset: number): string =>
    /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  const laidOut = (indent: string): string =>
    `\n${label}${JSON.stringify(value, null, unit)}`.replaceAll('\n', eol + indent);
  const close = endOffset(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const isOneLine = !text.slice(parent.offset, close).includes('\n');
  if (!last) {
    const outer = indentAt(parent.offset);
    return spliced(text, end, end, laidOut(outer + unit) + (isOneLine ? eol + outer : ''));
  }
  const member = isOneLine ? ` ${label}${JSON.stringify(value)}` : laidOut(indentAt(last.offset));
  if (stripJsonComments(text).slice(endOffset(last), close).includes(',')) return spliced(text, end, end, `${member},`);
  return spliced(spliced(text, end, end, member), endOffset(last), endOffset(last), ',');
}

function endOffset({ offset, length }: Node): number {
  return offset + length;
}

function withoutCharacter(text: string, at: number): string {
  return spliced(text, at, at + 1, '');
}

function spliced(text: string, from: number, to: number, content: string): string {
  return text.slice(0, from) + content + text.slice(to);
}
