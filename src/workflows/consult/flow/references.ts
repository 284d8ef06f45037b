import { posix } from 'node:path';
import { makeSectionReader } from './sections.js';

export const REFERENCES = 'references/';

const ENTRY = String.raw`^ {0,8}(?:[-*+|]|\d{1,3}[.)]) (?:\*\*)?`;

const NAME = new RegExp(
  [
    // A link's target.
    String.raw`(?<=\]\(<)[^<>\n]{1,500}(?=>\))`,
    String.raw`(?<=\]\()[^\s()<>]{1,500}(?=[) ])`,
    // A path under `references/`, anywhere.
    String.raw`(?<=(?<!\[)\x60)(?:\./)?references/[^\x60\n]{1,500}(?=\x60)`,
    String.raw`(?<=^|\s)(?:\./)?references/[^\s\x60]{0,500}[\p{L}\p{N}]`,
    // The path that a list item or a table row starts with. A bare name must stand alone, or "Node.js streams" is one.
    String.raw`(?<=(?:^|${ENTRY})\x60)[^\x60\n]{0,500}[./][^\x60\s()]{1,200}(?=\x60)`,
    String.raw`(?<=${ENTRY})(?:[\w.~-]{0,200}/){1,20}[\w.-]{0,200}\.\w{1,10}`,
    String.raw`(?<=${ENTRY})[\w.-]{1,200}\.[a-z]\w{1,9}(?=\s{0,20}$|: |\*\*| [—–|-] )`,
  ].join('|'),
  'gu',
);

/** The plan, with each file that its References section names renamed. Web addresses are not files. */
export function renameReferences(plan: string, rename: (name: string) => string): string {
  const lines = plan.split('\n');
  const blocks = makeSectionReader(plan)('References').flatMap((section) => section.blocks);
  for (const { line, text } of blocks.flatMap((block) => (block.kind === 'prose' ? block.lines : []))) {
    lines[line - 1] = text.replace(NAME, (match) => {
      if (/^(?:[a-z][a-z+-]+:(?!\d)|#)/i.test(match)) return match;
      const name = match.replace(/(?::\d+(?:-\d+)?|#[\w-]*)$/, '');
      return rename(name) + match.slice(name.length);
    });
  }
  return lines.join('\n');
}

export function namedReferences(plan: string): string[] {
  const names = new Set<string>();
  renameReferences(plan, (name) => {
    names.add(name);
    return name;
  });
  return [...names];
}

/** A reference's path inside `references/`, or null if the name leads anywhere else. */
export function pathInReferences(name: string): string | null {
  const path = posix.normalize(name);
  return path.startsWith(REFERENCES) && !/[\\\0]/.test(path) ? path.slice(REFERENCES.length) : null;
}
