import { basename, dirname, join } from 'node:path/posix';
import type { RawFinding } from '../../core/review.js';
import { lintFinding } from './finding.js';
import { type Block, inlineText, isUnder } from './outline.js';

interface FileMention {
  target: string;
  line: number;
  /** What the words around it say of the file. */
  said: 'exists' | 'planned' | 'mentioned';
}

const WORD = /[^\s`'"()[\],;|]+/g;
const FILE =
  /^[\p{L}\p{N}_./-]*[\p{L}\p{N}_]\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|exs?|sh|sql|s?css|html|vue|svelte|mdx?|rst|json|ya?ml|toml|proto|tf)$/u;
const OUTSIDE_THE_TREE =
  /^\/|\.{3}|^[\w.-]+\.(?:com|org|net|io|dev)\/|(?:^|\/)(?:node_modules|dist|build|out|target|coverage|tmp|\.git|path\/to)\/|\b(?:foo|bar|N{3,}|X{3,})\b|\w\.\w+\/[^/]+$|^[A-Z]\w+\/[A-Z]\w+\.js$/;
const SAID_TO_EXIST =
  /\b(?:edit|modify|extend|refactor|patch|existing|defined in|lives in|reuse)(?: the)?(?: file)?[\s:*`]+$/i;
const SAID_TO_BE_PLANNED =
  /\b(?:creat|add(?:s|ed|ing)?\b|new\b|writ|generat|introduc|scaffold|mov(?:e|ing)|renam|extract|split|produc|emit|output|sav(?:e|ing)|stor(?:e|ing)|cop(?:y|ies)|implement(?:s|ing)?\b|build|put\b|deliverable|propos|delet|remov|e\.g\.|example|such as|does not exist|no longer)/i;
const TEST_FILE = /[._](?:test|spec)\.|(?:^|\/)test_/;

/** Files that the document relies on, which neither exist nor are to be created. */
export function missingFiles(
  path: string,
  blocks: Block[],
  files: readonly string[],
  plannedElsewhere: Set<string>,
): RawFinding[] {
  const mentions = findMentions(blocks).filter(({ target }) => basename(target) !== basename(path));
  const exists = makeResolver(path, files, mentions);
  const relied = mentions.filter(({ target, said }) => target.includes('/') || said === 'exists');
  const targets = [...new Set(relied.map(({ target }) => target))];
  if (isAboutAnotherTree(targets.length, targets.filter(exists).length)) return [];

  const planned = new Set(mentions.filter(({ said }) => said === 'planned').map(({ target }) => basename(target)));
  const missing = new Map<string, FileMention>();
  for (const mention of relied) {
    const { target, said } = mention;
    if (exists(target) || planned.has(basename(target)) || plannedElsewhere.has(basename(target))) continue;
    const first = missing.get(target);
    if (!first || (said === 'exists' && first.said !== 'exists')) missing.set(target, mention);
  }
  return [...missing.values()].map(({ target, line, said }) =>
    lintFinding({
      title: `${target} does not exist`,
      // A bare name or a file in a hidden folder may well be ignored by git, or belong to the user's machine.
      severity: said === 'exists' && /^\w.*\//.test(target) ? 'major' : 'minor',
      path,
      line,
      quote: target,
      why: 'The repository has no such file, and the document does not say that it is to be created.',
      fix: 'Correct the path, or say that the file is new.',
    }),
  );
}

/** The names, without their folders, of the files that the document says are to be created. */
export function listPlannedFiles(blocks: Block[]): string[] {
  return findMentions(blocks).flatMap(({ said, target }) => (said === 'planned' ? basename(target) : []));
}

/** A stray match is allowed for, since names such as `src/index.ts` are in every tree. */
function isAboutAnotherTree(mentions: number, resolved: number): boolean {
  return mentions >= 3 && resolved * 5 < mentions;
}

function findMentions(blocks: Block[]): FileMention[] {
  const planning = new Set(blocks.filter((block) => SAID_TO_BE_PLANNED.test(plainWords(block))));
  return blocks.flatMap((block) => {
    const plans =
      block.kind === 'code' ||
      planning.has(block) ||
      (block.lead !== null && block.lead.kind !== 'heading' && planning.has(block.lead)) ||
      isUnder(block.section, /\b(?:new files?|to (?:create|add)|deliverables?|layout|structure)\b/i);
    return block.lines.flatMap(({ line, text }) =>
      [...text.matchAll(WORD)].flatMap((word): FileMention[] => {
        const target = linkTarget(word[0]);
        if (!target) return [];
        const before = text.slice(Math.max(0, word.index - 40), word.index);
        if (block.kind !== 'code' && SAID_TO_EXIST.test(before)) return [{ target, line, said: 'exists' }];
        return [{ target, line, said: plans || TEST_FILE.test(target) ? 'planned' : 'mentioned' }];
      }),
    );
  });
}

/** The text without its paths, so that `src/writer.ts` is not taken for the verb. */
function plainWords(block: Block): string {
  return inlineText(block).replace(WORD, (word) => (linkTarget(word) ? '' : word));
}

function linkTarget(word: string): string | null {
  if (word.length > 300 || !word.includes('.')) return null;
  const target = word.replace(/^\*\*(?=\w)|(?:#[\w-]*|:[\w:–-]*)?[.*:?!]*$/g, '');
  return FILE.test(target) && !OUTSIDE_THE_TREE.test(target) ? target : null;
}

/** A path resolves from the root, from the document's folder, or as the tail of a longer path. */
function makeResolver(path: string, files: readonly string[], mentions: FileMention[]): (target: string) => boolean {
  const names = new Set(mentions.map(({ target }) => basename(asSource(target))));
  const tails = new Set<string>();
  for (const file of files.map(asSource)) {
    if (!names.has(basename(file))) continue;
    const parts = file.split('/');
    for (const index of parts.keys()) tails.add(parts.slice(index).join('/'));
  }
  return (target) =>
    [target.replace(/^(?:\.\.?\/)+/, ''), join(dirname(path), target)].some((form) => tails.has(asSource(form)));
}

/** TypeScript imports name a `.ts` file as `.js`. */
function asSource(path: string): string {
  return path.replace(/\.js$/, '.ts');
}
