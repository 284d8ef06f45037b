import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import MarkdownIt from 'markdown-it';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

const inDocs = readdirSync(inProject('docs')).filter((name) => name.endsWith('.md'));

/** Each page of the manual, by its path, as markdown-it's tokens. */
export const PAGES = Object.fromEntries(
  ['README.md', ...inDocs.map((name) => `docs/${name}`)].map((path) => [
    path,
    new MarkdownIt().parse(readFileSync(inProject(path), 'utf8'), {}),
  ]),
);

export function blocksOf(page, language) {
  return PAGES[page].filter(({ type, info }) => type === 'fence' && info === language).map(({ content }) => content);
}

export function inlinesOf(page, ...types) {
  return PAGES[page].flatMap(({ children }) => children ?? []).filter(({ type }) => types.includes(type));
}
