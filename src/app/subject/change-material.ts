import parseDiff from 'parse-diff';
import { GainsayError } from '../../core/errors.js';
import { type ChangeSubject, differingPaths, versionKey } from '../../core/subject.js';
import { counted, oneLine } from '../../core/text.js';
import { markedIn } from '../../formats/feedback/markers.js';
import { type FileDiff, isBinary, markedGenerated } from '../../git/diff.js';
import { readObjects, sizesOf } from '../../git/objects.js';
import { editTree, listTree, pinTrees, SUBMODULE_MODE, type TreeEdits } from '../../git/trees.js';
import { type Checkout, withheldPaths } from '../../git/work-tree.js';
import type { Coverage } from '../../review/coverage.js';
import { type LeftOut, reasonByContent, reasonByName } from '../../review/left-out.js';
import { lintChange } from '../../review/lint/change.js';
import { maskSnapshot } from '../../review/masked-snapshot.js';
import type { Piece } from '../../review/packet.js';
import { decoded, isMarkdown, MAX_FILE_BYTES } from '../files.js';
import { lintAddedCredentials } from './added-credentials.js';
import { diffMasked } from './masked-diff.js';
import type { Material, Shown } from './material.js';
import { safeCopy } from './safe-copy.js';

const MAX_DIFF_BYTES = 64 * 1024 * 1024;
const OVERVIEW_FILES = 200;
/** As many as git looks at. */
const SNIFFED_BYTES = 8000;

export function changeMaterial(checkout: Checkout, subject: ChangeSubject): Material {
  const texts = changedTexts(checkout, subject);
  const leftOut = leftOutOf(checkout, subject, texts);
  const hidden: TreeEdits = new Map(leftOut.map(({ path }) => [path, null]));
  const visible = (tree: string): string => editTree(checkout, tree, hidden);
  const newTree = visible(subject.new_tree);
  const entries = new Map(subject.paths.map((entry) => [entry.path, entry]));
  const isText = ({ path, from }: FileDiff): boolean =>
    [entries.get(from ?? path)?.old, entries.get(path)?.new].every((version) => !version || texts.has(version.id));
  const diffs = diffMasked(checkout, visible(subject.old_tree), newTree, isText);
  const binary = diffs.filter(isBinary).map(({ path }) => path);
  refuseIfUnfit(diffs, leftOut);
  const overview = overviewOf(diffs, leftOut);
  let files: ReturnType<typeof listTree> | undefined;
  let paths: string[] | undefined;
  const allFiles = (): NonNullable<typeof files> => (files ??= listTree(checkout, newTree));

  function read(path: string): string | null {
    const version = entries.has(path) ? entries.get(path)?.new : allFiles().get(path);
    if (!version || hidden.has(path) || reasonByName(path)) return null;
    if (version.mode === SUBMODULE_MODE) return `Subproject commit ${version.id}`;
    return texts.get(version.id) ?? decoded(readObjects(checkout, [version.id])[0]?.content ?? Buffer.of(0));
  }

  function since({ subject: seen, paths: known, round }: Coverage): Shown | null {
    if (readObjects(checkout, [seen.new_tree])[0] === null) return null;
    const changed = new Set(differingPaths(seen, subject));
    const starts = new Map(seen.paths.map((entry) => [entry.path, versionKey(entry.old)]));
    const edits = new Map(diffMasked(checkout, visible(seen.new_tree), newTree).map((diff) => [diff.path, diff]));
    const pieces = diffs.flatMap((diff) => {
      if (!known.has(diff.path) || (diff.from !== null && changed.has(diff.from))) return pieceOf(diff);
      if (!changed.has(diff.path)) return [];
      const edit = edits.get(diff.path);
      const sameStart = starts.get(diff.path) === versionKey(entries.get(diff.path)?.old);
      return edit?.status === 'modified' && sameStart && !isBinary(edit)
        ? { ...pieceOf(edit), title: `edits since your review: ${diff.path}` }
        : pieceOf(diff);
    });
    const dropped = [...changed].filter((path) => !entries.has(path));
    const note = [
      `You reviewed this change in round ${round.label}. Only what is new since then is shown; the rest is as you read it.`,
      ...(dropped.length > 0 ? [`No longer part of the change: ${dropped.map(oneLine).join(', ')}.`] : []),
    ];
    return { overview: [overview, ...note].join('\n\n'), pieces };
  }

  return {
    subject,
    overview,
    pieces: diffs.map(pieceOf),
    leftOut,
    binary,
    hasEditedSection: diffs.some(({ path }) => isMarkdown(path) && markedIn(read(path) ?? '').length > 0),
    snapshot: maskSnapshot({
      subjectPaths: diffs.flatMap(({ path, from }) => (from === null ? [path] : [path, from])),
      paths: () => (paths ??= [...allFiles().keys()]),
      read,
      readOld: (path) => (hidden.has(path) ? null : (texts.get(entries.get(path)?.old?.id ?? '') ?? null)),
    }),
    lint: () => [
      ...lintAddedCredentials(checkout, subject),
      ...lintChange(diffs.map(({ path, patch }) => ({ path, added: addedLines(patch) }))),
    ],
    since,
    copyTo: (folder) => safeCopy(checkout, newTree, folder),
    retain: () => pinTrees(checkout, [subject.old_tree, subject.new_tree]),
  };
}

/** The text of both sides of each changed file, by blob. */
function changedTexts(checkout: Checkout, { paths }: ChangeSubject): Map<string, string> {
  const versions = paths.filter(({ path }) => !reasonByName(path)).flatMap((entry) => [entry.old, entry.new]);
  const sizes = sizesOf(
    checkout,
    versions.flatMap((version) => (version && version.mode !== SUBMODULE_MODE ? version.id : [])),
  );
  const texts = new Map<string, string>();
  let [batch, bytes] = [[] as string[], 0];
  const flush = (): void => {
    for (const blob of readObjects(checkout, batch)) {
      if (blob && looksLikeText(blob.content)) texts.set(blob.id, blob.content.toString());
    }
    [batch, bytes] = [[], 0];
  };
  // In batches, so that a folder of images is never in memory at once.
  for (const [id, size] of sizes) {
    if (size > MAX_FILE_BYTES) continue;
    batch.push(id);
    bytes += size;
    if (bytes > MAX_FILE_BYTES) flush();
  }
  flush();
  return texts;
}

/** Git calls a file binary for one NUL, which a comment can hold. Real binaries are full of control bytes. */
function looksLikeText(content: Buffer): boolean {
  const start = content.subarray(0, SNIFFED_BYTES);
  return !start.includes(0) || start.filter((byte) => byte < 9 || (byte > 13 && byte < 32)).length * 20 < start.length;
}

function leftOutOf(checkout: Checkout, subject: ChangeSubject, texts: Map<string, string>): LeftOut[] {
  const { paths, old_tree: base } = subject;
  const withheld = new Set(withheldPaths(checkout, subject));
  const marked = markedGenerated(
    checkout,
    base,
    paths.map(({ path }) => path),
  );
  return paths.flatMap(({ path, old, new: now }) => {
    const [before, after] = [old, now].map((version) => reasonByContent(texts.get(version?.id ?? '') ?? ''));
    // Adding a header or an attribute must not take a file that people wrote out of review.
    const isGenerated = marked.has(path) || ((!old || before === 'generated') && (!now || after === 'generated'));
    const isSecret = withheld.has(path);
    const reason = reasonByName(path) ?? (isSecret ? 'likely secret' : isGenerated ? 'generated' : null);
    const wasGenerated = reason === 'generated' && old !== null;
    return reason ? { path, reason, needs_review: !wasGenerated } : [];
  });
}

function refuseIfUnfit(diffs: FileDiff[], leftOut: LeftOut[]): void {
  if (diffs.every(isBinary)) {
    const unseen = [...leftOut, ...diffs.map(({ path }) => ({ path, reason: 'binary' }))];
    const names = unseen.slice(0, 10).map(({ path, reason }) => `${path} (${reason})`);
    throw new GainsayError(
      'empty-subject',
      `The change has only files that reviewers are not shown: ${names.join(', ')}. A person can approve it with "gainsay verdict".`,
    );
  }
  if (diffs.reduce((sum, { patch }) => sum + patch.length, 0) > MAX_DIFF_BYTES) {
    throw new GainsayError('too-large', 'The diff is larger than the limit of 64 MiB. Check the base and .gitignore.');
  }
}

function overviewOf(diffs: FileDiff[], leftOut: LeftOut[]): string {
  const lines = [
    ...diffs.map(({ path, from, status }) => `${status}: ${from === null ? '' : `${from} -> `}${path}`),
    ...leftOut.map(({ path, reason }) => `changed, and not shown (${reason}): ${path}`),
  ];
  const rest = lines.length - OVERVIEW_FILES;
  const shown = [
    ...lines.slice(0, OVERVIEW_FILES).map(oneLine),
    ...(rest > 0 ? [`and ${counted(rest, 'more file')}`] : []),
  ];
  return `The whole change:\n${shown.join('\n')}`;
}

function pieceOf({ path, patch }: FileDiff): Piece {
  return { path, title: `diff: ${path}`, text: patch };
}

function addedLines(patch: string): { line: number; text: string }[] {
  return parseDiff(patch)
    .flatMap(({ chunks }) => chunks.flatMap(({ changes }) => changes))
    .flatMap((change) =>
      change.type === 'add' && change.content.startsWith('+')
        ? { line: change.ln, text: change.content.slice(1).replace(/\r$/, '') }
        : [],
    );
}
