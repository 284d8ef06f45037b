import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { GainsayError } from '../../../core/errors.js';
import { isMarkdown } from '../../../core/markdown.js';
import { maskCredentials } from '../../../credentials/mask.js';
import {
  ACTIVE_FILE,
  FINDINGS_FILE,
  findSessionName,
  PLUGIN_FOLDERS,
  readActiveSession,
  SPEC_FILE,
} from '../../../formats/flywheel/session.js';
import { readSpec, requireDistinctIds } from '../../../formats/flywheel/spec.js';
import type { LedgerView } from '../../../ledger/view.js';
import { makeDocument } from '../../../subjects/document/read-document.js';
import { refuseSecrets } from '../../../subjects/document/refuse-to-send.js';
import { readCurrentPlan } from '../../../subjects/document-set/current-plan.js';
import { isDocumentSet, type Plan } from '../../../subjects/document-set/read-plan.js';
import { isInside, readTextFile, storedPath, typedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { ConsolidateInput, SavedFile } from '../flow/contract.js';
import { readForRun } from './plan-files.js';

/** A file as it is saved, and its name in messages. */
export interface UserFile extends SavedFile {
  shown: string;
}

export interface PlanFiles {
  format: ConsolidateInput['format'];
  subject: Plan['subject'];
  /** The words that name the plan on a command line. */
  named: string[];
  /** As a run holds them. */
  files: UserFile[];
  /** The id of the Flywheel session that the spec belongs to. */
  session: string | null;
  /** Null if none is named, and none lies beside a task spec. */
  findings: UserFile | null;
}

/** The plan and the findings each go whole into one prompt. */
const MAX_BYTES = 1024 * 1024;

/** The plan and findings that the user named, or else those of the active session. */
export function locateFiles(workspace: Workspace, view: LedgerView, given: string[], findings?: string): PlanFiles {
  const named = given.length > 0 ? given : [relative(workspace.cwd, activeSpec(workspace))];
  const [first = ''] = named;
  if (isMarkdown(first) || isDocumentSet(workspace, named)) {
    return {
      ...readMarkdownPlan(workspace, view, named),
      named,
      session: null,
      findings: readFindings(workspace, findings),
    };
  }
  const spec = { ...read(workspace, first), path: storedPath(workspace, first) };
  requireDistinctIds(readSpec(spec.text, spec.shown), spec.shown);
  const beside = join(dirname(first), FINDINGS_FILE);
  return {
    format: 'task-spec',
    subject: makeDocument(spec.path, spec.text).subject,
    named,
    files: [{ ...spec, text: maskCredentials(spec.text) }],
    session: findSessionName(resolve(workspace.cwd, first)),
    findings: readFindings(workspace, findings ?? (existsSync(resolve(workspace.cwd, beside)) ? beside : undefined)),
  };
}

function readMarkdownPlan(workspace: Workspace, view: LedgerView, named: string[]) {
  const { subject, documents } = readCurrentPlan(workspace, view, { files: named });
  const files = documents.map(({ subject: { path } }) => {
    return { path, shown: typedPath(workspace, path), text: readForRun(workspace, path) ?? '' };
  });
  if (!files.some(({ path }) => isMarkdown(path))) {
    throw new GainsayError(
      'usage',
      'None of those files is Markdown. Name a Markdown plan, its folder, or one task spec.',
    );
  }
  refuseSecrets(workspace, documents);
  refuseIfLarge(files.map(({ text }) => text).join(''), named.join(', '));
  return { format: 'markdown' as const, subject, files };
}

function readFindings(workspace: Workspace, typed: string | undefined): UserFile | null {
  if (typed === undefined) return null;
  // It is to be deleted, so a link stands for itself and not for its target.
  return { ...read(workspace, typed), path: posix.join(storedPath(workspace, dirname(typed)), basename(typed)) };
}

function refuseIfLarge(text: string, shown: string): void {
  if (Buffer.byteLength(text) <= MAX_BYTES) return;
  throw new GainsayError('too-large', `${shown} is larger than consolidate's limit of 1 MiB.`);
}

function read({ cwd }: Workspace, shown: string): Omit<UserFile, 'path'> {
  const path = resolve(cwd, shown);
  if (existsSync(path) && statSync(path).isFIFO()) {
    throw new GainsayError('not-a-file', `${shown} is a pipe. Save it as a file, and name that.`);
  }
  const text = readTextFile(path, shown);
  refuseIfLarge(text, shown);
  return { shown, text };
}

function activeSpec(workspace: Workspace): string {
  const { cwd } = workspace;
  const active = foldersUp(workspace)
    .flatMap((folder) => PLUGIN_FOLDERS.map((plugin) => join(folder, plugin, ACTIVE_FILE)))
    .find((path) => existsSync(path));
  if (!active) {
    throw new GainsayError(
      'no-session',
      `There is no active session: ${PLUGIN_FOLDERS[0]}/${ACTIVE_FILE} does not exist. ` +
        'Run plan-creation first, or name a spec: gainsay consolidate spec.json, plan.md or a folder',
    );
  }
  const shown = relative(cwd, active);
  const folder = join(dirname(active), 'sessions', readActiveSession(readTextFile(active, shown), shown));
  if (existsSync(join(folder, SPEC_FILE))) return join(folder, SPEC_FILE);
  throw new GainsayError(
    'broken-session',
    `The active session is broken: ${relative(cwd, folder)} has no ${SPEC_FILE}. ` +
      'Delete the session and restart with plan-creation.',
  );
}

/** From here to the repository's root. */
function foldersUp({ cwd, repo }: Workspace): string[] {
  const folders = [cwd];
  for (let folder = cwd; repo && folder !== repo.root && isInside(repo.root, folder); ) {
    folder = dirname(folder);
    folders.push(folder);
  }
  return folders;
}
