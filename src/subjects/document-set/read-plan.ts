import { statSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { GainsayError, tryOr } from '../../core/errors.js';
import { sumBy } from '../../core/lists.js';
import { isMarkdown } from '../../core/markdown.js';
import { type DocumentSetSubject, type DocumentSubject, documentSetDigest } from '../../core/subject.js';
import type { LedgerView } from '../../ledger/view.js';
import { MAX_FILE_BYTES, readTextFile, realPath, storedPath, typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Document, parseDocument, readDocument } from '../document/read-document.js';
import { wholeFileDigest } from '../own-output.js';
import { listFolder } from './list-folder.js';

/** One file, or several that are one subject, with their texts. */
export interface Plan {
  subject: DocumentSubject | DocumentSetSubject;
  /** In order of path. */
  documents: Document[];
  /** What its folders hold that is no part of it, each with the reason. */
  excluded: string[];
}

const MAX_FILES = 200;

export function isDocumentSet(workspace: Workspace, named: string[]): boolean {
  const paths = new Set(named.map((typed) => storedPath(workspace, typed)));
  return paths.size > 1 || named.some((typed) => isFolder(workspace, typed));
}

/** Reads the files and folders that the user named, exactly as they are now, less what Gainsay itself wrote there. */
export function readPlan(workspace: Workspace, view: LedgerView, named: string[]): Plan {
  const [first = ''] = named;
  if (!isDocumentSet(workspace, named)) {
    const document = readDocument(workspace, view, first);
    return { subject: document.subject, documents: [document], excluded: [] };
  }
  const found = named.map((typed) => readMembers(workspace, view, typed));
  const byPath = new Map(found.flatMap((one) => one.documents).map((one) => [one.subject.path, one]));
  const documents = [...byPath.keys()].sort().flatMap((path) => byPath.get(path) ?? []);
  if (documents.length === 0) throw new GainsayError('empty-subject', "Those files hold only Gainsay's own output.");
  const bytes = sumBy(documents, ({ text }) => Buffer.byteLength(text));
  refuseIfLarge(named.join(', '), documents.length, bytes);
  const files = documents.map(({ subject }) => subject);
  const subject = makeDocumentSet(files, named.length === 1 ? storedPath(workspace, first) || '.' : null);
  return { subject, documents, excluded: found.flatMap(({ excluded }) => excluded) };
}

/** `folder` is the one that the user named, if they named one and nothing else. */
function makeDocumentSet(files: DocumentSubject[], folder: string | null): DocumentSetSubject {
  const shared = findSharedFolder(files.map(({ path }) => path));
  const digest = documentSetDigest(
    files.map((file) => ({ name: file.path.slice(shared.length), digest: file.digest })),
  );
  const path = folder ?? posix.dirname(`${shared}file`);
  return { kind: 'documents', digest, path, form: folder === null ? 'list' : 'folder', files };
}

/** The longest start that the paths share and that ends in a slash. It is empty at the repository's root. */
export function findSharedFolder(paths: string[]): string {
  const parts = paths[0]?.split('/').slice(0, -1) ?? [];
  const starts = parts.map((_, depth) => `${parts.slice(0, depth + 1).join('/')}/`);
  return starts.findLast((start) => paths.every((path) => path.startsWith(start))) ?? '';
}

function readMembers(workspace: Workspace, view: LedgerView, typed: string): Omit<Plan, 'subject'> {
  const path = resolve(workspace.cwd, typed);
  if (!isFolder(workspace, typed)) {
    const saved = readTextFile(path, typed);
    if (saved.trim() === '') throw new GainsayError('empty-subject', `${typed} is empty.`);
    return { documents: parseMember(workspace, view, path, saved), excluded: [] };
  }
  const { files, skipped } = listFolder(workspace, realPath(path), typed);
  const bytes = sumBy(files, (file) => statSync(file).size);
  refuseIfLarge(typed, files.length, bytes);
  const documents = files.flatMap((file) =>
    parseMember(workspace, view, file, readTextFile(file, typedPath(workspace, file))),
  );
  if (!documents.some(({ subject }) => isMarkdown(subject.path))) {
    const problem = files.length + skipped.length === 0 ? 'is empty' : 'has no Markdown file with text in it';
    throw new GainsayError('empty-subject', `The folder ${typed} ${problem}. Name a plan's folder, or name files.`);
  }
  return { documents, excluded: skipped.map((one) => `${typedPath(workspace, one.path)} (${one.reason})`).sort() };
}

/** Nothing for a file that Gainsay wrote whole, such as the review file, or that is empty. */
function parseMember(workspace: Workspace, view: LedgerView, path: string, saved: string): Document[] {
  const stored = storedPath(workspace, path);
  const document = parseDocument(view, stored, saved);
  return document.text.trim() === '' || view.rendered([wholeFileDigest(stored, saved)]).size > 0 ? [] : [document];
}

function refuseIfLarge(name: string, files: number, bytes: number): void {
  if (files <= MAX_FILES && bytes <= MAX_FILE_BYTES) return;
  throw new GainsayError(
    'too-large',
    `${name} is past the limit of ${MAX_FILES} files and 16 MiB. Name the folder of one plan.`,
  );
}

function isFolder({ cwd }: Workspace, typed: string): boolean {
  // If it cannot be looked at, reading it as a file gives the error that names the cause.
  return typed !== '' && tryOr(() => statSync(resolve(cwd, typed)).isDirectory(), false);
}
