import * as z from 'zod';
import { normalized, sha256 } from './text.js';

const objectId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);

/** A file in git: its mode and its blob. */
const versionSchema = z.object({ mode: z.string(), id: objectId });
export type Version = z.infer<typeof versionSchema>;

/** One changed path. A rename is a removal and an addition. */
const changedPathSchema = z.object({ path: z.string(), old: versionSchema.nullable(), new: versionSchema.nullable() });
export type ChangedPath = z.infer<typeof changedPathSchema>;

const documentSchema = z.object({
  kind: z.enum(['document', 'task-spec']),
  digest: z.string(),
  /** From the repository's root, or absolute outside one. */
  path: z.string(),
  /** Which of its boxes, counted from 0, are tasks that are not yet ticked. Ticking these is not an edit. */
  open_boxes: z.array(z.number()).optional(),
});
export type DocumentSubject = z.infer<typeof documentSchema>;

const documentSetSchema = z.object({
  kind: z.literal('documents'),
  digest: z.string(),
  /** The folder that was named, or else the nearest one that holds all the files. */
  path: z.string(),
  form: z.enum(['folder', 'list']),
  /** In order of path. */
  files: z.array(documentSchema),
});
export type DocumentSetSubject = z.infer<typeof documentSetSchema>;

const changeSchema = z.object({
  kind: z.literal('change'),
  digest: z.string(),
  form: z.enum(['work', 'staged', 'commit']),
  /** The branch, or failing that `pr-N` or `detached`. */
  branch: z.string(),
  /** What the base was taken from, and whether the user named it. */
  base_name: z.string(),
  base_named: z.boolean(),
  /** Commits. Null in a repository that has none. */
  base: objectId.nullable(),
  head: objectId.nullable(),
  /** The two sides, without Gainsay's own output or uncommitted secrets. */
  old_tree: objectId,
  new_tree: objectId,
  paths: z.array(changedPathSchema),
});
export type ChangeSubject = z.infer<typeof changeSchema>;

export const subjectSchema = z.discriminatedUnion('kind', [documentSchema, documentSetSchema, changeSchema]);
export type Subject = z.infer<typeof subjectSchema>;

export function documentDigest(text: string): string {
  return `doc-v1:${sha256(normalized(text))}`;
}

/** Each name is from the folder that the files share, so a set keeps its digest when it is moved. */
export function documentSetDigest(files: { name: string; digest: string }[]): string {
  return `docs-v1:${sha256(JSON.stringify(files.map(({ name, digest }) => [name, digest])))}`;
}

export function changeDigest(paths: ChangedPath[]): string {
  const rows = paths.map((entry) => JSON.stringify([entry.path, versionKey(entry.old), versionKey(entry.new)]));
  return `change-v1:${sha256(rows.sort().join('\n'))}`;
}

export function versionKey(version: Version | null | undefined): string {
  return version ? `${version.mode} ${version.id}` : '';
}

export function shortDigest(digest: string): string {
  return digest.slice(digest.indexOf(':') + 1).slice(0, 10);
}

/** Where a subject lives. Its later revisions are looked for there. */
export function subjectPlace(subject: Subject): string {
  if (subject.kind === 'change') return `branch:${subject.branch}`;
  if (subject.kind !== 'documents') return `file:${subject.path}`;
  return subject.form === 'folder' ? `folder:${subject.path}` : `files:${sha256(listFiles(subject).join('\n'))}`;
}

/** The places under which the ledger's index lists a subject. A set is also listed as having each of its files. */
export function listIndexedPlaces(subject: Subject): string[] {
  const members = subject.kind === 'documents' ? subject.files.map(({ path }) => `member:${path}`) : [];
  return [subjectPlace(subject), ...members];
}

/** The paths that a subject covers. */
export function listFiles(subject: Subject): string[] {
  return (subject.kind === 'change' ? subject.paths : listDocuments(subject)).map(({ path }) => path);
}

/** The one file or folder that a subject is. Null for a change and for a list of files. */
export function findOwnPath(subject: Subject): string | null {
  return subject.kind === 'change' || (subject.kind === 'documents' && subject.form === 'list') ? null : subject.path;
}

/** The files that are reviewed as whole texts, each of which is kept under its digest. A change has none. */
export function listDocuments(subject: Subject): DocumentSubject[] {
  if (subject.kind === 'change') return [];
  return subject.kind === 'documents' ? subject.files : [subject];
}

/** Whether the subject has this very text, under any name. */
export function hasDocument(subject: Subject | null, { digest }: DocumentSubject): boolean {
  return subject !== null && listDocuments(subject).some((file) => file.digest === digest);
}

/**
 * Whether a round on `seen` judged files just as `subject` has them. A change must have them all, as a branch does those
 * of its last commit. For documents one is enough, unless the two are revisions of the same set.
 */
export function sharesContent(seen: Subject, subject: Subject | null): boolean {
  if (!subject) return false;
  if (seen.kind !== 'change' || subject.kind !== 'change')
    return subjectPlace(seen) !== subjectPlace(subject) && listDocuments(seen).some((one) => hasDocument(subject, one));
  const versions = new Map(subject.paths.map((entry) => [entry.path, versionKey(entry.new)]));
  return seen.paths.every((entry) => versions.get(entry.path) === versionKey(entry.new));
}

/** The paths that two revisions of a change treat differently. */
export function differingPaths(one: ChangeSubject, other: ChangeSubject): string[] {
  const [a, b] = [one, other].map(
    ({ paths }) => new Map(paths.map((entry) => [entry.path, `${versionKey(entry.old)}>${versionKey(entry.new)}`])),
  ) as [Map<string, string>, Map<string, string>];
  return [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path)).sort();
}
