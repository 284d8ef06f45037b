import { posix } from 'node:path';
import { type Block, outline } from '../../../subjects/lint/outline.js';
import { makeSectionReader } from './sections.js';

export const REFERENCES = 'references/';

const ENTRY = String.raw`^ {0,8}(?:[-*+|]|\d{1,3}[.)]) (?:\*\*)?`;

/** The target of a link or of a link definition. */
const LINK_TARGETS = [
  String.raw`(?<=\]\(<)[^<>\n]{1,500}(?=>\))`,
  String.raw`(?<=\]\()[^\s()<>]{1,500}(?=[) ])`,
  String.raw`(?<=^ {0,3}\[[^\]^]{1,200}\]: {1,8})[^\s<>]{1,500}(?=\s*$| ["'(])`,
];

/** A code span comes first, so that what looks like a link inside it is passed over. */
const LINK = new RegExp([String.raw`\x60[^\x60]{1,500}\x60`, ...LINK_TARGETS].join('|'), 'gu');

const NAME = new RegExp(
  [
    ...LINK_TARGETS,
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

/** How a plan names a file. */
export interface Mention {
  isLink: boolean;
  /** It is in the References section, where every file must reach the reviewer. */
  isListed: boolean;
}

/** The plan, with each file renamed that it links anywhere or names under References. Web addresses are not files. */
export function renameReferences(plan: string, rename: (name: string, mention: Mention) => string): string {
  const lines = plan.split('\n');
  const listProse = (blocks: Block[]) => blocks.flatMap((block) => (block.kind === 'prose' ? block.lines : []));
  const section = makeSectionReader(plan)('References').flatMap(({ blocks }) => blocks);
  const listed = new Set(listProse(section).map(({ line }) => line));
  for (const { line, text } of listProse(outline(plan))) {
    const isListed = listed.has(line);
    lines[line - 1] = text.replace(isListed ? NAME : LINK, (match, at: number) => {
      if (/^(?:[a-z][a-z+-]+:(?!\d)|[#`])/i.test(match)) return match;
      const name = match.replace(/(?::\d+(?:-\d+)?|#[\w-]*)$/, '');
      const isLink = /\](?:\(<?|: +)$/.test(text.slice(Math.max(at - 10, 0), at));
      return rename(name, { isLink, isListed }) + match.slice(name.length);
    });
  }
  return lines.join('\n');
}

/** The files that go to a reviewer. Outside References, a link counts only if it leads into `references/`. */
export function namedReferences(plan: string): string[] {
  const names = new Set<string>();
  renameReferences(plan, (name, { isListed }) => {
    if (isListed || pathInReferences(name) !== null) names.add(name);
    return name;
  });
  return [...names];
}

/** A reference's path inside `references/`, or null if the name leads anywhere else. */
export function pathInReferences(name: string): string | null {
  const path = posix.normalize(name);
  return path.startsWith(REFERENCES) && !/[\\\0]/.test(path) ? path.slice(REFERENCES.length) : null;
}
