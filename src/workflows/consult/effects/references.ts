import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { GainsayError } from '../../../core/errors.js';
import { isSecretNameIfUntracked } from '../../../credentials/credential-files.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { isKeyFile } from '../../../credentials/private-keys.js';
import { tryGit } from '../../../git/git.js';
import type { Reference } from '../../../review/round/plan.js';
import { isInside, projectRoot, readTextFile, realPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { namedReferences, pathInReferences, REFERENCES } from '../flow/references.js';
import { consultationFolder, writeIn } from './folder.js';

const MAX_REFERENCE_BYTES = 256 * 1024;

const NAMING = 'must be named references/PATH, with PATH inside the project.';

type Shareable = { text: string; problem: null } | { text: null; problem: string };

/** A file's text, if it is really inside `within` and may be sent to a reviewer, with its credentials masked. */
export function readShareable({ repo }: Workspace, path: string, within: string): Shareable {
  const refuse = (problem: string): Shareable => ({ text: null, problem });
  const real = realPath(path);
  if (!isInside(within, real)) return refuse(`${path} leads out of ${within}.`);
  if (/(?:^|[\\/])\.git(?:$|[\\/])/i.test(relative(within, real))) return refuse(`${path} belongs to git.`);
  if (within === repo?.root && tryGit(repo, ['check-ignore', '--quiet', '--', real]).status === 0) {
    return refuse(`${path} is ignored by git.`);
  }
  try {
    const text = readTextFile(real, path);
    if (isSecretNameIfUntracked(real) || isKeyFile(text)) return refuse(`${path} looks like a secret.`);
    if (Buffer.byteLength(text) > MAX_REFERENCE_BYTES)
      return refuse(`${path} is over ${MAX_REFERENCE_BYTES / 1024} KB.`);
    return { text: maskCredentials(text), problem: null };
  } catch (error) {
    if (error instanceof GainsayError) return refuse(error.message);
    throw error;
  }
}

/** `references/PATH` is the copy in the consultation's folder, or until there is one, PATH in the project. */
export function readReference(workspace: Workspace, name: string): Shareable {
  const path = pathInReferences(name);
  if (path === null) {
    const root = projectRoot(workspace);
    const cause = !name.startsWith(REFERENCES) && readShareable(workspace, join(root, name), root).problem;
    return { text: null, problem: `The reference ${name} ${cause ? `cannot be used: ${cause}` : NAMING}` };
  }
  const copies = join(realPath(consultationFolder(workspace)), REFERENCES);
  const within = existsSync(join(copies, path)) ? copies : projectRoot(workspace);
  const { text, problem } = readShareable(workspace, join(within, path), within);
  return text === null ? { text, problem: `The reference ${name} cannot be used: ${problem}` } : { text, problem };
}

/** Copies in each reference that the plan names and the folder lacks. Returns them all, and what is wrong with any. */
export function gatherReferences(workspace: Workspace, plan: string): { references: Reference[]; problems: string[] } {
  const folder = consultationFolder(workspace);
  const references: Reference[] = [];
  const problems: string[] = [];
  for (const path of namedReferences(plan)) {
    const { text, problem } = readReference(workspace, path);
    if (text === null) problems.push(problem);
    else {
      if (!existsSync(join(folder, path))) writeIn(folder, path, text);
      references.push({ path, text });
    }
  }
  return { references, problems };
}
