import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { isMarkdown } from '../../core/markdown.js';
import { SIDECAR_SUFFIX } from '../../formats/flywheel/session.js';
import { nulTerminated, tryGit } from '../../git/git.js';
import { isInside, realPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';

/** Absolute paths. */
export interface FolderListing {
  files: string[];
  skipped: { path: string; reason: string }[];
}

const MAX_ENTRIES = 10_000;
/** Spec Kit puts a feature's API schemas in `contracts/`, and they are as much the plan as its prose. */
const CONTRACT = /(?:^|\/)contracts\/.*\.(?:ya?ml|json|graphql|gql|proto|sql|ts|txt)$/i;

/** The files of a plan's folder, at any depth. Hidden files, backups and installed packages are passed over in silence. */
export function listFolder(workspace: Workspace, folder: string, typed: string): FolderListing {
  const listing: FolderListing = { files: [], skipped: [] };
  const inner = [''];
  let count = 0;
  for (const within of inner) {
    for (const entry of readEntries(join(folder, within), typed)) {
      if (entry.name.startsWith('.') || entry.name === 'node_modules' || entry.name.endsWith(SIDECAR_SUFFIX)) continue;
      if (++count > MAX_ENTRIES) {
        throw new GainsayError('too-large', `${typed} has more than 10,000 entries. Name the folder of one plan.`);
      }
      const name = `${within}${entry.name}`;
      const path = join(folder, name);
      if (entry.isDirectory()) inner.push(`${name}/`);
      else if (!entry.isFile() && !isLinkToMarkdown(path, workspace.repo?.root ?? folder))
        listing.skipped.push({ path, reason: 'not a file of the project' });
      else if (isMarkdown(name) || CONTRACT.test(name)) listing.files.push(path);
      else listing.skipped.push({ path, reason: 'not Markdown' });
    }
  }
  return withoutIgnored(workspace, listing);
}

function readEntries(folder: string, typed: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    throw new GainsayError('unreadable-file', `${typed} cannot be read: ${errorMessage(error)}`);
  }
}

/** A link that leaves the project could send any of the user's files to a model. */
function isLinkToMarkdown(path: string, root: string): boolean {
  const target = realPath(path);
  return isInside(root, target) && isMarkdown(target) && existsSync(target) && statSync(target).isFile();
}

/** Ignored notes are private, and no other clone has them. A folder that is ignored as a whole is taken as it is. */
function withoutIgnored({ repo }: Workspace, { files, skipped }: FolderListing): FolderListing {
  const inRepository = repo ? files.filter((path) => isInside(repo.root, path)) : [];
  if (!repo || inRepository.length === 0) return { files, skipped };
  const { stdout } = tryGit(repo, ['check-ignore', '-z', '--stdin'], nulTerminated(inRepository));
  const ignored = new Set(stdout.toString().split('\0'));
  const kept = files.filter((path) => !ignored.has(path));
  if (!kept.some(isMarkdown)) return { files, skipped };
  const hidden = files.filter((path) => ignored.has(path)).map((path) => ({ path, reason: 'ignored by git' }));
  return { files: kept, skipped: [...skipped, ...hidden] };
}
