import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Finding } from '../../../core/case.js';
import { normalized } from '../../../core/text.js';
import { findPathProblem, writeFiles } from '../../../proof/write-files.js';
import { requireRepository, type Workspace } from '../../../workspace/workspace.js';

/** Writes each finding's reproduction into the checkout, whole or not at all. Gives the paths that now hold one. */
export function keepReproductions(workspace: Workspace, findings: Finding[]): string[] {
  const { root } = requireRepository(workspace, '--keep');
  const kept = findings.flatMap(({ label, reproduction }) => {
    const files = reproduction?.files ?? [];
    const findProblem = ({ path, text }: (typeof files)[number]): string | null => {
      const pathProblem = findPathProblem(root, path);
      if (pathProblem || !existsSync(join(root, path))) return pathProblem;
      return normalized(readFileSync(join(root, path), 'utf8')) === normalized(text)
        ? null
        : `${path} exists, and differs.`;
    };
    const missing = files.filter(({ path }) => !existsSync(join(root, path)));
    const problem = files.map(findProblem).find(Boolean) ?? writeFiles(root, missing);
    if (!problem) return files.map(({ path }) => posix.normalize(path));
    workspace.warn(`${label}'s reproduction was not kept: ${problem}`);
    return [];
  });
  return [...new Set(kept)];
}
