import { isUtf8 } from 'node:buffer';
import type { ChangeSubject, Version } from '../../core/subject.js';
import { isSecretName } from '../../credentials/credential-files.js';
import { markedGenerated, passesUnchanged, readFilters } from '../../git/attributes.js';
import { type FileDiff, isBinary } from '../../git/diff.js';
import { readSizes } from '../../git/objects.js';
import { editTree, SUBMODULE_MODE, type TreeEdits } from '../../git/trees.js';
import { type Checkout, withheldPaths } from '../../git/work-tree.js';
import { MAX_FILE_BYTES } from '../../workspace/files.js';
import { readInBatches } from '../blobs.js';
import { diffMasked } from '../masked-diff.js';
import { hasBinaryName, isLfsPointer, looksGenerated, looksLikeText } from '../rules/file-kinds.js';
import type { LeftOut, LeftOutReason } from '../rules/left-out.js';
import { type ChangedFile, chooseWhatToSend, GENERATED_ROOM } from '../rules/what-to-send.js';
import { isLargeBinary } from '../secrets.js';

type Content = { kind: 'text'; text: string; isUtf8: boolean } | { kind: 'binary' } | { kind: 'oversize' };

/** A change's files as git has them, before `chooseWhatToSend` picks among them. */
export interface ChangedFiles {
  diffs: FileDiff[];
  /** One for each diff. */
  files: ChangedFile[];
  /** The files that have no diff, because they are secret or too large to compare. */
  unread: LeftOut[];
  /** The text files that are in some other encoding. */
  notUtf8: string[];
  text(version: Version | null | undefined): string | null;
  /** A tree without the unread files. */
  withoutUnread(tree: string): string;
}

export function readChangedFiles(checkout: Checkout, subject: ChangeSubject): ChangedFiles {
  const withheld = new Set(withheldPaths(checkout, subject));
  const contents = readContents(checkout, subject, withheld);
  const content = (version: Version | null | undefined): Content | undefined => contents.get(version?.id ?? '');
  const text: ChangedFiles['text'] = (version) => {
    const found = content(version);
    return found?.kind === 'text' ? found.text : null;
  };
  const entries = new Map(subject.paths.map((entry) => [entry.path, entry]));
  const sides = ({ path, from }: FileDiff): (Version | null | undefined)[] => [
    entries.get(from ?? path)?.old,
    entries.get(path)?.new,
  ];

  const unread = subject.paths.flatMap(({ path, old, new: now }): LeftOut | [] => {
    if (withheld.has(path) && isLargeBinary(checkout, path)) {
      return { path, reason: hasBinaryName(path) ? 'binary' : 'too large', needs_review: !hasBinaryName(path) };
    }
    if (isSecretName(path) || withheld.has(path)) {
      return { path, reason: 'likely secret', needs_review: now !== null };
    }
    const isOversize = [old, now].some((version) => content(version)?.kind === 'oversize');
    return isOversize && looksGenerated(path, '') ? { path, reason: 'generated', needs_review: old === null } : [];
  });
  const removals: TreeEdits = new Map(unread.map(({ path }) => [path, null]));
  const withoutUnread = (tree: string): string => editTree(checkout, tree, removals);

  // Git will not compare text with what was binary, so such a file is shown as new.
  const becameText = subject.paths.filter((entry) => content(entry.old)?.kind === 'binary' && text(entry.new) !== null);
  const oldTree = editTree(
    checkout,
    subject.old_tree,
    new Map([...removals, ...becameText.map(({ path }) => [path, null] as const)]),
  );
  const isText = (diff: FileDiff): boolean =>
    sides(diff)
      .slice(diff.status === 'added' ? 1 : 0)
      .every((version) => !version || version.mode === SUBMODULE_MODE || text(version) !== null);
  const diffs = diffMasked(checkout, oldTree, withoutUnread(subject.new_tree), isText);

  const filtered = filteredPaths(checkout, subject);
  const marked = markedAtBase(checkout, subject, diffs);
  const isOtherEncoding = (diff: FileDiff): boolean => {
    const now = content(sides(diff)[1]);
    if (hasBinaryName(diff.path)) return false;
    return now?.kind === 'text' ? !now.isUtf8 : now?.kind === 'oversize' && diff.patch.includes('\uFFFD');
  };

  function whyIncomplete(diff: FileDiff): LeftOutReason | null {
    const [old, now] = sides(diff);
    if (!now || now.id === old?.id) return null;
    if (now.mode === SUBMODULE_MODE) return 'submodule';
    if (isLfsPointer(text(now) ?? '')) return 'in Git LFS';
    if (filtered.has(diff.path)) return 'behind a git filter';
    if (isBinary(diff) && [old, now].some((version) => content(version)?.kind === 'oversize')) return 'too large';
    return isOtherEncoding(diff) && /\n\+[^\n]*\uFFFD/.test(diff.patch) ? 'not UTF-8 text' : null;
  }

  function generatedSince(diff: FileDiff): ChangedFile['generated'] {
    const [old, now] = sides(diff);
    const looksSo = (path: string, version: Version): boolean =>
      marked.has(path) || looksGenerated(path, text(version) ?? '');
    if (now && !looksSo(diff.path, now)) return null;
    if (old && looksSo(diff.from ?? diff.path, old)) return 'at the base';
    return now ? 'in this change' : null;
  }

  const files = diffs.map((diff) => ({
    path: diff.path,
    from: diff.from,
    isDeleted: diff.status === 'deleted',
    patch: isBinary(diff) ? null : diff.patch,
    incomplete: whyIncomplete(diff),
    generated: generatedSince(diff),
  }));
  return { diffs, files, unread, notUtf8: diffs.filter(isOtherEncoding).map(({ path }) => path), text, withoutUnread };
}

export function hasNothingToSend(checkout: Checkout, subject: ChangeSubject, ignored: string[]): boolean {
  return chooseWhatToSend(readChangedFiles(checkout, subject).files, ignored).pieces.length === 0;
}

/** Both sides of each changed file, by blob. */
function readContents(checkout: Checkout, { paths }: ChangeSubject, withheld: Set<string>): Map<string, Content> {
  // A withheld file is in no object store, and a partial clone would ask its remote for it.
  const versions = paths.flatMap((entry) => [entry.old, withheld.has(entry.path) ? null : entry.new]);
  const sizes = readSizes(
    checkout,
    versions.flatMap((version) => (version && version.mode !== SUBMODULE_MODE ? version.id : [])),
  );
  const contents = new Map<string, Content>([...sizes.keys()].map((id) => [id, { kind: 'oversize' }]));
  const readable = [...sizes].filter(([, size]) => size <= MAX_FILE_BYTES);
  for (const { id, content } of readInBatches(checkout, readable)) {
    const isText = looksLikeText(content);
    contents.set(id, isText ? { kind: 'text', text: content.toString(), isUtf8: isUtf8(content) } : { kind: 'binary' });
  }
  return contents;
}

/** The files that git holds in another form than people wrote, such as encrypted. The plain form is never sent. */
function filteredPaths(checkout: Checkout, { form, paths, new_tree }: ChangeSubject): Set<string> {
  const files = new Map(
    paths.flatMap(({ path, new: now }) =>
      now?.mode.startsWith('100') && !hasBinaryName(path) ? [[path, now] as const] : [],
    ),
  );
  const filters = readFilters(checkout, form === 'work' ? null : new_tree, [...files.keys()]);
  const altered = [...files].filter(([path, version]) => {
    const filter = filters.get(path);
    return filter !== undefined && !passesUnchanged(checkout, filter, path, version);
  });
  return new Set(altered.map(([path]) => path));
}

/** The files marked `linguist-generated`. The base is asked, so that a change cannot mark a file out of its own review. */
function markedAtBase(checkout: Checkout, subject: ChangeSubject, diffs: FileDiff[]): Set<string> {
  // A small change is sent whole anyway.
  const length = diffs.reduce((sum, { patch }) => sum + patch.length, 0);
  if (length <= GENERATED_ROOM['at the base']) return new Set();
  return markedGenerated(
    checkout,
    subject.old_tree,
    subject.paths.map(({ path }) => path),
  );
}
