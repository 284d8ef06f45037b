import { type Block, outline } from '../../../subjects/lint/outline.js';

export interface TitledSection {
  /** The index of the line after it: the next heading of the same rank or higher, or the end. */
  to: number;
  body: string;
  blocks: Block[];
}

/** A heading's words, whatever its letter case, number, emphasis or colon. */
export function titleKey(title: string): string {
  return (title.toLowerCase().match(/\p{L}+/gu) ?? []).join(' ');
}

/** The highest-ranking sections of a Markdown text that have this title. Quoted and fenced headings do not count. */
export function makeSectionReader(text: string): (title: string) => TitledSection[] {
  const lines = text.split('\n');
  const blocks = outline(text);
  const headings = blocks.flatMap(({ kind, quoted, section, lines: own }, at) =>
    kind === 'heading' && !quoted && section ? [{ ...section, at, end: own.at(-1)?.line ?? 0 }] : [],
  );
  return (title) => {
    const key = titleKey(title);
    const named = headings.flatMap((heading, index) =>
      titleKey(heading.title) === key ? [{ ...heading, index }] : [],
    );
    const rank = named.reduce((highest, { level }) => Math.min(highest, level), 6);
    return named
      .filter(({ level }) => level === rank)
      .map(({ index, at, end }) => {
        let after = index + 1;
        while ((headings[after]?.level ?? 0) > rank) after++;
        const next = headings[after];
        const to = next ? next.start.line - 1 : lines.length;
        return { to, body: lines.slice(end, to).join('\n').trim(), blocks: blocks.slice(at + 1, next?.at) };
      });
  };
}
