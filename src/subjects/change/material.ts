import parseDiff from 'parse-diff';
import { GainsayError } from '../../core/errors.js';
import { isMarkdown } from '../../core/markdown.js';
import { memoize } from '../../core/memoize.js';
import { type ChangeSubject, differingPaths, versionKey } from '../../core/subject.js';
import { counted, oneLine } from '../../core/text.js';
import { isSecretName } from '../../credentials/credential-files.js';
import { markedIn } from '../../formats/feedback/markers.js';
import { type FileDiff, isBinary } from '../../git/diff.js';
import { type Git, gitText } from '../../git/git.js';
import { readObjects } from '../../git/objects.js';
import { listTree, pinTrees, SUBMODULE_MODE } from '../../git/trees.js';
import type { Checkout } from '../../git/work-tree.js';
import { decodeText } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { lintChange } from '../lint/change.js';
import { diffMasked } from '../masked-diff.js';
import type { Material, Shown, Surroundings } from '../material.js';
import { isLockFile } from '../rules/file-kinds.js';
import type { LeftOut } from '../rules/left-out.js';
import { type Coverage, maskSnapshot } from '../rules/snapshot.js';
import { chooseWhatToSend, type Selection } from '../rules/what-to-send.js';
import { safeCopy } from '../safe-copy.js';
import { openCheckout, type Selector } from '../select.js';
import { lintAddedCredentials } from './added-credentials.js';
import { readChangedFiles } from './changed-files.js';
import { choosePrompt } from './choose-prompt.js';
import { type Change, readChange } from './read-change.js';

const MAX_DIFF_BYTES = 64 * 1024 * 1024;
const OVERVIEW_FILES = 200;

export async function readMaterial(surroundings: Surroundings, selector: Selector): Promise<Material> {
  const { workspace, view, scratch, lasting } = surroundings;
  const checkout = openCheckout(workspace, scratch, lasting);
  const change = readChange(checkout, view, selector);
  return changeMaterial(checkout, change, await surroundings.readIgnored(change.subject.base));
}

export function reopenMaterial(workspace: Workspace, scratch: string, subject: ChangeSubject): Material {
  return changeMaterial(openCheckout(workspace, scratch, false), { subject, untracked: [], nested: [] });
}

function changeMaterial(checkout: Checkout, { subject, untracked, nested }: Change, ignored: string[] = []): Material {
  const { diffs, files: changedFiles, unread, notUtf8, text, withoutUnread } = readChangedFiles(checkout, subject);
  const chosen = chooseWhatToSend(changedFiles, ignored);
  const { pieces } = chosen;
  const leftOut = [...unread, ...chosen.leftOut];
  refuseIfEmptyOrHuge({ pieces, leftOut });
  const hidden = new Set(unread.map(({ path }) => path));
  const notSent = new Set(leftOut.map(({ path }) => path));
  const newTree = withoutUnread(subject.new_tree);
  const entries = new Map(subject.paths.map((entry) => [entry.path, entry]));
  const overview = writeOverview(diffs, { pieces, leftOut });
  const allFiles = memoize(() => listTree(checkout, newTree));

  function read(path: string): string | null {
    const version = entries.has(path) ? entries.get(path)?.new : allFiles().get(path);
    if (!version || hidden.has(path) || isSecretName(path)) return null;
    if (version.mode === SUBMODULE_MODE) return `Subproject commit ${version.id}`;
    return text(version) ?? decodeText(readObjects(checkout, [version.id])[0]?.content ?? Buffer.of(0));
  }

  function since({ subject: seen, paths: known, round }: Coverage): Shown | null {
    if (readObjects(checkout, [seen.new_tree])[0] === null) return null;
    const changed = new Set(differingPaths(seen, subject));
    const starts = new Map(seen.paths.map((entry) => [entry.path, versionKey(entry.old)]));
    const sources = new Map(diffs.map(({ path, from }) => [path, from]));
    const edits = new Map(diffMasked(checkout, withoutUnread(seen.new_tree), newTree).map((diff) => [diff.path, diff]));
    const fresh = pieces.flatMap((piece) => {
      const { path } = piece;
      if (!known.has(path) || changed.has(sources.get(path) ?? '')) return piece;
      if (!changed.has(path)) return [];
      const edit = edits.get(path);
      const sameStart = starts.get(path) === versionKey(entries.get(path)?.old);
      const isEnough = edit?.status === 'modified' && sameStart && !isBinary(edit);
      // A lock file's summary can be shorter than its latest edits.
      return isEnough && (!isLockFile(path) || edit.patch.length <= piece.text.length)
        ? { path, title: `edits since your review: ${path}`, text: edit.patch }
        : piece;
    });
    const sent = new Set(fresh.map(({ path }) => path));
    const dropped = [...changed].filter((path) => !entries.has(path)).map(oneLine);
    const unshown = [...notSent].filter((path) => changed.has(path) && !sent.has(path)).map(oneLine);
    const note = [
      `You reviewed this change in round ${round.label}. Only what is new since then is shown; the rest is as you read it.`,
      dropped.length > 0 && `No longer part of the change: ${dropped.join(', ')}.`,
      unshown.length > 0 && `Changed again, and not shown: ${unshown.join(', ')}.`,
    ].filter(Boolean);
    return { overview: [overview, ...note].join('\n\n'), pieces: fresh };
  }

  return {
    subject,
    overview,
    pieces,
    leftOut,
    renames: new Map(diffs.flatMap(({ path, from }) => (from === null ? [] : [[from, path]]))),
    untracked: untracked.filter((path) => !notSent.has(path)),
    excluded: nested.map((path) => `${path} (another repository)`),
    notUtf8,
    defaultPhase: 'implement',
    choosePrompt: (phase) => choosePrompt(subject, phase),
    hasEditedSection: pieces.some(({ path }) => isMarkdown(path) && markedIn(read(path) ?? '').length > 0),
    snapshot: maskSnapshot({
      subjectPaths: diffs.flatMap(({ path, from }) => (from === null ? [path] : [path, from])),
      paths: memoize(() => [...allFiles().keys()]),
      read,
      readOld: (path) => (hidden.has(path) ? null : text(entries.get(path)?.old)),
    }),
    lint: () => [
      ...lintAddedCredentials(checkout, subject),
      ...lintChange(diffs.map(({ path, patch }) => ({ path, added: addedLines(patch) }))),
    ],
    base: subject.base,
    readCommitMessages: () => readCommitMessages(checkout, subject.base, subject.head),
    since,
    copyTo: (folder) => safeCopy(checkout, newTree, folder),
    retain: () => pinTrees(checkout, [subject.old_tree, subject.new_tree]),
  };
}

function refuseIfEmptyOrHuge({ pieces, leftOut }: Selection): void {
  if (pieces.length === 0) {
    const names = leftOut.slice(0, 10).map(({ path, reason }) => `${path} (${reason})`);
    throw new GainsayError(
      'empty-subject',
      `The change has only files that reviewers are not shown: ${names.join(', ')}. A person can approve it with "gainsay verdict".`,
    );
  }
  if (pieces.reduce((sum, { text }) => sum + text.length, 0) > MAX_DIFF_BYTES) {
    throw new GainsayError('too-large', 'The diff is larger than the limit of 64 MiB. Check the base and .gitignore.');
  }
}

/** What is left out comes first, so that a long list never cuts it off. */
function writeOverview(diffs: FileDiff[], { pieces, leftOut }: Selection): string {
  const sent = new Set(pieces.map(({ path }) => path));
  const byPath = new Map(diffs.map((diff) => [diff.path, diff]));
  const line = (path: string, remark = ''): string => {
    const { status = 'changed', from = null } = byPath.get(path) ?? {};
    return `${status}${remark}: ${from === null ? '' : `${from} -> `}${path}`;
  };
  const explained = ({ path, reason }: LeftOut): string =>
    line(path, `, and not shown${sent.has(path) ? ' in full' : ''} (${reason})`);
  const hidden = new Set(leftOut.map(({ path }) => path));
  const lines = [...leftOut.map(explained), ...diffs.flatMap(({ path }) => (hidden.has(path) ? [] : line(path)))];
  const rest = lines.length - OVERVIEW_FILES;
  const shown = [
    ...lines.slice(0, OVERVIEW_FILES).map(oneLine),
    ...(rest > 0 ? [`and ${counted(rest, 'more file')}`] : []),
  ];
  return `The whole change:\n${shown.join('\n')}`;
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

const COMMITS_TOLD = 40;
/** Lines that say who took part, and nothing of what the change is for. */
const TRAILER = /^(?:signed-off-by|co-authored-by|reviewed-by|acked-by|change-id):.*\n?/gim;

/** The messages of the commits from `base` to `head`, oldest first. Of a long branch, the latest ones. */
export function readCommitMessages(git: Git, base: string | null, head: string | null): string {
  if (head === null || head === base) return '';
  const range = base === null ? head : `${base}..${head}`;
  const format = ['--no-merges', '--reverse', '--no-show-signature', '--encoding=UTF-8', '--format=%B%x00'];
  return gitText(git, ['log', `--max-count=${COMMITS_TOLD}`, ...format, range, '--'])
    .split('\0')
    .map((message) => message.replace(TRAILER, '').trim())
    .filter(Boolean)
    .join('\n\n---\n\n');
}
