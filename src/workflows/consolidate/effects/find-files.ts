import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, relative, resolve } from 'node:path';
import { GainsayError } from '../../../core/errors.js';
import {
  ACTIVE_FILE,
  FINDINGS_FILE,
  findSessionName,
  PLUGIN_FOLDERS,
  readActiveSession,
  SPEC_FILE,
} from '../../../formats/flywheel/session.js';
import { isInside, readTextFile, storedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { SavedFile } from '../flow/contract.js';

/** A file as it is saved, and its name in messages. */
export interface UserFile extends SavedFile {
  shown: string;
}

export interface SpecFiles {
  spec: UserFile;
  /** The id of the Flywheel session that the spec belongs to. */
  session: string | null;
  /** Null if none is named, and none lies beside the spec. */
  findings: UserFile | null;
}

/** Both files go whole into one prompt. */
const MAX_BYTES = 1024 * 1024;

/** The spec and findings that the user named, or else those of the active session. */
export function locateFiles(
  workspace: Workspace,
  named: { spec?: string | undefined; findings?: string | undefined },
): SpecFiles {
  const { cwd } = workspace;
  const spec = named.spec ?? relative(cwd, activeSpec(workspace));
  const beside = join(dirname(spec), FINDINGS_FILE);
  const findings = named.findings ?? (existsSync(resolve(cwd, beside)) ? beside : null);
  return {
    spec: { ...read(workspace, spec), path: storedPath(workspace, spec) },
    session: findSessionName(resolve(cwd, spec)),
    findings:
      findings === null
        ? null
        : // It is to be deleted, so a link stands for itself and not for its target.
          {
            ...read(workspace, findings),
            path: posix.join(storedPath(workspace, dirname(findings)), basename(findings)),
          },
  };
}

function read({ cwd }: Workspace, shown: string): Omit<UserFile, 'path'> {
  const path = resolve(cwd, shown);
  if (existsSync(path) && statSync(path).isFIFO()) {
    throw new GainsayError('not-a-file', `${shown} is a pipe. Save it as a file, and name that.`);
  }
  const text = readTextFile(path, shown);
  if (Buffer.byteLength(text) <= MAX_BYTES) return { shown, text };
  throw new GainsayError('too-large', `${shown} is larger than consolidate's limit of 1 MiB.`);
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
        'Run plan-creation first, or name a spec: gainsay consolidate spec.json',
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
