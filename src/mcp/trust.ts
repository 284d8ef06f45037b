import { resolve } from 'node:path';
import { loadConfig } from '../app/config.js';
import { isInside, isMarkdown, realPath } from '../app/files.js';
import { isNameOnly } from '../app/panel.js';
import type { Workspace } from '../app/workspace.js';
import { GainsayError } from '../core/errors.js';

/* The server runs outside the agent's sandbox, so an argument may only pick among what the user has set up. */

export async function refuseUnconfigured(
  workspace: Workspace,
  { reviewers = [], checks = [] }: { reviewers?: string[] | undefined; checks?: string[] | undefined },
): Promise<void> {
  if (reviewers.length + checks.length === 0) return;
  const config = await loadConfig(workspace);
  const refusal = (kind: string, given: string, known: string[]): GainsayError =>
    new GainsayError(
      'not-configured',
      `${JSON.stringify(given)} is not the name of a configured ${kind}. ` +
        `${known.length > 0 ? `Choose from ${known.join(', ')}, or leave` : 'There is none, so leave'} \`${kind}s\` out. ` +
        'Only the person can add one.',
    );
  const reviewer = reviewers.find((entry) => !isNameOnly(config, entry));
  if (reviewer !== undefined)
    throw refusal('reviewer', reviewer, [...Object.keys(config.reviewers ?? {}), 'claude', 'codex', 'gemini', 'lint']);
  const known = Object.keys(config.checks ?? {});
  const check = checks.find((name) => !known.includes(name));
  if (check !== undefined) throw refusal('check', check, known);
}

/**
 * Whether all of these files are in the project. Agents keep their plans elsewhere, so Markdown outside it may be read;
 * anything else there is refused.
 */
export function confine({ cwd, repo }: Workspace, files: (string | undefined)[]): boolean {
  const root = repo?.root ?? cwd;
  const outside = files
    .flatMap((file) => (file === undefined ? [] : realPath(resolve(cwd, file))))
    .filter((path) => !isInside(root, path) || (repo !== null && isInside(repo.commonDir, path)));
  const refused = outside.find((path) => !isMarkdown(path));
  if (refused === undefined) return outside.length === 0;
  throw new GainsayError(
    'outside-project',
    `${refused} is not among the files of ${root}, and only Markdown is read from elsewhere. Name a file in the project.`,
  );
}
