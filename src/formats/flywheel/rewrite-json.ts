import { getNodeValue, type Node, parseTree } from 'jsonc-parser';

interface Layout {
  text: string;
  /** One level of indentation. */
  indent: string;
  /** Empty in a file that is all on one line. */
  newline: string;
}

/**
 * `text`, which is valid JSON, changed so that it holds `value`. Whatever is unchanged keeps its bytes, and whatever
 * is new follows the file's indentation and line ends.
 */
export function rewriteJson(text: string, value: unknown): string {
  // A space keeps the offsets true, and the parser does not take a byte order mark.
  const root = parseTree(text.replace(/^\uFEFF/, ' ')) as Node;
  const [, newline = '', indent = ''] = /(\r?\n)([ \t]*)"/.exec(text) ?? [];
  return text.slice(0, root.offset) + print({ text, indent, newline }, value, root, '') + text.slice(endOffset(root));
}

const endOffset = (node: Node) => node.offset + node.length;

function print(layout: Layout, value: unknown, old: Node | undefined, margin: string): string {
  if (old && JSON.stringify(getNodeValue(old)) === JSON.stringify(value)) {
    return layout.text.slice(old.offset, endOffset(old));
  }
  if (Array.isArray(value) && old?.type === 'array') return printArray(layout, value, old, margin);
  if (typeof value === 'object' && value !== null && old?.type === 'object') {
    const keys = old.children?.map((property) => property.children?.[0]?.value);
    if (String(keys) === String(Object.keys(value))) return printObject(layout, Object.values(value), old, margin);
  }
  return JSON.stringify(value, null, layout.indent).replaceAll('\n', layout.newline + margin);
}

function printObject(layout: Layout, values: unknown[], old: Node, margin: string): string {
  let printed = '';
  let at = old.offset;
  for (const [index, property] of (old.children ?? []).entries()) {
    const node = property.children?.[1] as Node;
    printed += layout.text.slice(at, node.offset) + print(layout, values[index], node, margin + layout.indent);
    at = endOffset(node);
  }
  return printed + layout.text.slice(at, endOffset(old));
}

function printArray(layout: Layout, items: unknown[], old: Node, margin: string): string {
  if (items.length === 0) return '[]';
  const inner = margin + layout.indent;
  const [first] = old.children ?? [];
  const earlier = new Map(old.children?.map((node) => [itemIdentity(getNodeValue(node)), node]));
  const printed = items.map((item) => print(layout, item, earlier.get(itemIdentity(item)), inner));
  if (layout.newline === '') return `[${printed.join(',')}]`;
  if (first?.type === 'string' && !layout.text.slice(old.offset, first.offset).includes('\n')) {
    return `[${printed.join(', ')}]`;
  }
  return `[${printed.map((item) => layout.newline + inner + item).join(',')}${layout.newline}${margin}]`;
}

function itemIdentity(item: unknown): unknown {
  return typeof item === 'object' && item !== null && 'id' in item ? item.id : item;
}
