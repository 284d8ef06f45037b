import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { documentDigest } from '../../../core/subject.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { prepareForUserFile, restoreCredentials } from '../../../credentials/restore.js';
import { viewLedger } from '../../../ledger/view.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import type { Reference } from '../../../review/round/plan.js';
import { readDocument } from '../../../subjects/document/read-document.js';
import { isInside, projectRoot, readTextFile, realPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { pathInReferences, REFERENCES, renameReferences } from '../flow/references.js';
import type { Origin } from '../flow/state.js';
import { consultationFolder, readRealPlan, refuseLarge } from './folder.js';
import { readShareable } from './references.js';

const MISSING = { text: null, problem: 'it does not exist.' };

export function relativePath(from: string, to: string): string {
  return relative(from, to).replaceAll(sep, '/');
}

/** The user's file without the feedback sections that Gainsay wrote into it. */
function readOriginal(workspace: Workspace, typed: string): string {
  return readDocument(workspace, viewLedger(workspace.repo ?? workspace.store), typed).text;
}

/** The user's own plan, with the files that it names, beside it or from the project's root, renamed to their copies. */
export function importPlan(workspace: Workspace, typed: string): { plan: string; origin: Origin; copies: Reference[] } {
  const path = realPath(resolve(workspace.cwd, typed));
  const text = readOriginal(workspace, typed);
  refuseLarge(text, typed);
  const [beside, root] = [dirname(path), projectRoot(workspace)];
  const names: Record<string, string> = {};
  const copies = new Map<string, string>();

  const plan = renameReferences(maskCredentials(text).replaceAll('\r', '\n'), (name, { isListed }) => {
    const file = unescapeUrl(name);
    const source = [resolve(beside, file), join(root, file)].find((one) => existsSync(one));
    const within = source && isInside(root, source) ? root : beside;
    const { text: content, problem } = source ? readShareable(workspace, source, within) : MISSING;
    // A listed file that cannot be sent is asked about at the gate.
    if (problem !== null && !isListed) workspace.warn(`The linked file ${name} is not sent to reviewers: ${problem}`);
    if (!source || content === null || source === path) return name;
    const inProject = relativePath(within, source);
    const copy =
      pathInReferences(name) === null ? REFERENCES + (file === name ? inProject : encodeURI(inProject)) : name;
    // Two files that would share a copy: the second keeps its name, and is asked about.
    if ((copies.get(copy) ?? content) !== content) return name;
    copies.set(copy, content);
    names[copy] = name;
    return copy;
  });
  return {
    plan,
    origin: { path, names, file: documentDigest(text), copy: documentDigest(plan) },
    copies: [...copies].map(([copy, content]) => ({ path: copy, text: content })),
  };
}

/** The plan with its real credentials, from the user's file if there is one and from `plan.md`. */
function unmaskPlan(workspace: Workspace, plan: string, origin: string | null): string {
  const typedIn = (text: string): string => restoreCredentials(text, readRealPlan(consultationFolder(workspace)));
  if (origin === null || !existsSync(origin)) return typedIn(plan);
  const own = readTextFile(origin);
  return prepareForUserFile(typedIn(restoreCredentials(plan, own)), own);
}

/** The plan as the user's file would hold it: with its real credentials, and paths that resolve from there. */
export function restorePlan(workspace: Workspace, plan: string, origin: Origin | null): string {
  if (!origin) return unmaskPlan(workspace, plan, null);
  if (documentDigest(plan) === origin.copy && existsSync(origin.path)) {
    const own = readOriginal(workspace, origin.path);
    if (documentDigest(own) === origin.file) return own;
  }
  const root = projectRoot(workspace);
  const masked = renameReferences(plan, (name) => {
    const path = pathInReferences(name);
    return path === null ? name : (origin.names[name] ?? relativePath(dirname(origin.path), join(root, path)));
  });
  return unmaskPlan(workspace, masked, origin.path);
}

/** Writes the plan over the user's file, with the file's own line ends. */
export function replaceOrigin(workspace: Workspace, plan: string, origin: Origin): string | null {
  const text = restorePlan(workspace, plan, origin);
  const digest = documentDigest(text);
  const current = existsSync(origin.path) ? documentDigest(readOriginal(workspace, origin.path)) : null;
  if (current === digest) return digest;
  if (current !== origin.file) return null;
  const saved = readTextFile(origin.path);
  const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
  replaceFile(origin.path, mark + (saved.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text));
  return digest;
}
