import { listClis } from '../../agents/clis/registry.js';
import { installedClis } from '../../agents/resolve.js';
import { GainsayError } from '../../core/errors.js';
import { type Model, resolveModel, resolvePanel } from '../../review/prepare/panel.js';
import type { Config } from '../../workspace/config.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { RunSettings } from './settings.js';

export const HOST = 'host';

/** The models that do a run's tasks. Null is the host. */
export interface Roles {
  author: Model | null;
  independent: Model | null;
}

/** With nobody at a terminal and no configured author, the caller is an agent, and does the work itself. */
export function defaultAuthor({ env }: Workspace, config: Config, atTerminal: boolean): string {
  const usable = installedClis(env).find((name) => !config.unusableClis?.includes(name));
  const author = config.author ?? (atTerminal ? usable : HOST);
  if (author) return author;
  throw new GainsayError(
    'no-author',
    `No model is there to do the writing. Install ${listClis('title')}, or give --author SPEC (or --author host).`,
  );
}

/** Every call starts a fresh context, so the author's own model is independent enough when there is no other. */
export function resolveRoles(workspace: Workspace, config: Config, settings: RunSettings): Roles {
  const author = settings.author.toLowerCase() === HOST ? null : resolveModel(workspace, config, settings.author);
  const models = resolvePanel(workspace, config, settings.reviewers).filter((one): one is Model => one.agent !== null);
  return { author, independent: models.find((model) => model.settings !== author?.settings) ?? author };
}
