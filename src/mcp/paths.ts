import { resolve } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { isMarkdown } from '../core/markdown.js';
import { isInside, projectRoot, realPath } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

/* The server runs outside the agent's sandbox, so it must not read or write for the agent wherever it is told to. */

type Given = (string | undefined)[];

/** For files that may be rewritten or deleted. */
export function refuseOutside(workspace: Workspace, files: Given): void {
  const [path] = outside(workspace, files);
  if (path === undefined) return;
  throw new GainsayError(
    'outside-project',
    `${path} is not among the files of ${projectRoot(workspace)}. Name a file in the project.`,
  );
}

/** For files that are only read. Agents keep their plans outside the project, so Markdown may be anywhere. */
export function refuseUnreadable(workspace: Workspace, files: Given): void {
  const notMarkdown = outside(workspace, files).filter((path) => !isMarkdown(path));
  refuseOutside(workspace, notMarkdown);
}

/** The real paths of those that are not in the project, or that are git's own. */
export function outside(workspace: Workspace, files: Given): string[] {
  const { cwd, repo } = workspace;
  return files
    .flatMap((file) => (file === undefined ? [] : realPath(resolve(cwd, file))))
    .filter(
      (path) =>
        !isInside(projectRoot(workspace), path) || (repo !== null && isInside(resolve(repo.root, '.git'), path)),
    );
}
