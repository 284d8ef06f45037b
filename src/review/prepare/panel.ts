import type { Agent, AgentSettings } from '../../agents/agent.js';
import { CLI_NAMES, MAIN_CLI_NAMES } from '../../agents/clis/registry.js';
import { installedClis, isCliSpec, resolveAgent } from '../../agents/resolve.js';
import { GainsayError, hasCode } from '../../core/errors.js';
import { LINT } from '../../core/finding.js';
import { sha256 } from '../../core/text.js';
import type { Config } from '../../workspace/config.js';
import type { Workspace } from '../../workspace/workspace.js';

export interface Model {
  name: string;
  /** A digest of how it is reached. */
  settings: string;
  agent: Agent;
  /** Who is called if this one fails. */
  fallback?: Model | undefined;
  /** Nobody chose it, so the quorum does without it if its account turns out to be unable to use its model. */
  optional?: boolean;
}

/** A model, or `lint`, which has no agent. */
export type Reviewer = Model | { name: string; settings: string; agent: null };

export const DEFAULT_TIMEOUT_SECONDS = 900;

const NAMED = /^([\p{L}\p{N}][\p{L}\p{N}_.-]{0,39})=(.*)$/su;

/** The reviewers in `chosen`, else the configured panel, else lint and the agent CLIs on the PATH. */
export function resolvePanel(workspace: Workspace, config: Config, chosen: string[] = []): Reviewer[] {
  const from = chosen.length > 0 ? null : config.panelFrom;
  const optional = chosen.length === 0 && !config.isPanelChosen;
  const entries = chosen.length > 0 ? chosen : listUsualPanel(workspace, config);
  const panel: Reviewer[] = [];
  const replacements = new Set<string>();
  for (const entry of entries) {
    if (from && !from.trusted && !isNameOnly(config, entry)) {
      throw new GainsayError(
        'bad-config',
        `${from.file}: "panel" may name lint, an agent CLI, or a reviewer from your own configuration, and "${entry}" is none of these.`,
      );
    }
    const reviewer = /^(?:[^=:]+=)?lint$/i.test(entry)
      ? { name: LINT, settings: LINT, agent: null }
      : nameFileInErrors(from?.file, () => resolveModel(workspace, config, entry));
    // A fallback that takes the place of a reviewer that is not installed may also be a member in its own right.
    const { given, spec, configured } = readEntry(config, entry);
    if (configured?.fallback && reviewer.name !== (given ?? spec)) replacements.add(reviewer.settings);
    if (panel.some(({ settings }) => settings === reviewer.settings && replacements.has(settings))) continue;
    const taken = (name: string): boolean => panel.some((other) => other.name.toLowerCase() === name.toLowerCase());
    const isCommand = !NAMED.test(entry) && ['cmd', 'acp'].includes(reviewer.name);
    if (taken(reviewer.name) && !isCommand) {
      throw new GainsayError(
        'bad-reviewer',
        `Two reviewers are called "${reviewer.name}". Name each: --reviewer NAME=SPEC.`,
      );
    }
    let { name } = reviewer;
    for (let number = 2; taken(name); number++) name = `${reviewer.name}-${number}`;
    panel.push(reviewer.agent ? { ...reviewer, name, optional } : reviewer);
  }
  return panel;
}

/** The panel when no reviewer is named. Unless a person chose it, the standby CLIs join one that has no model. */
export function listUsualPanel({ env }: Workspace, config: Config): string[] {
  const canWork = (entry: string): boolean => !config.unusableClis?.includes(entry);
  const usual = (config.panel ?? [LINT, ...installedClis(env, MAIN_CLI_NAMES)]).filter(canWork);
  if (config.isPanelChosen || usual.some((entry) => entry !== LINT)) return usual;
  return [...usual, ...installedClis(env).filter((name) => !MAIN_CLI_NAMES.includes(name) && canWork(name))];
}

/** One `[NAME=]SPEC`, or a configured name, with its chain of fallbacks. Those that cannot be called are skipped. */
export function resolveModel(workspace: Workspace, config: Config, entry: string): Model {
  const chain = listFallbacks(config, entry);
  const models: Model[] = [];
  const missing: GainsayError[] = [];
  for (const one of chain) {
    try {
      models.push(resolveOne(workspace, config, one));
    } catch (error) {
      if (!(error instanceof GainsayError) || !hasCode(error, 'missing-key', 'reviewer-not-installed')) throw error;
      missing.push(error);
    }
  }
  if (models.length === 0) throw missing[0];
  for (const { message } of missing) {
    const warning = `${models.map(({ name }) => name).join(', then ')} will be called. ${message}`;
    if (!workspace.warnings.includes(warning)) workspace.warn(warning);
  }
  return models.reduceRight((fallback, model) => ({ ...model, fallback }));
}

/** `entry`, then its fallback, and so on. Two reviewers may each be the other's fallback. */
function listFallbacks(config: Config, entry: string): string[] {
  const chain = [entry];
  const { spec, configured } = readEntry(config, entry);
  for (let next = configured?.fallback; next !== undefined && next !== spec && !chain.includes(next); ) {
    chain.push(next);
    next = readEntry(config, next).configured?.fallback;
  }
  return chain;
}

function readEntry({ reviewers = {} }: Config, entry: string) {
  const [, given, spec = entry] = NAMED.exec(entry) ?? [];
  return { given, spec, configured: Object.hasOwn(reviewers, spec) ? reviewers[spec] : undefined };
}

function resolveOne({ env }: Workspace, config: Config, entry: string): Model {
  const { given, spec, configured } = readEntry(config, entry);
  const settings: AgentSettings = {
    spec: configured?.spec ?? spec,
    baseUrl: configured?.base_url,
    keyVariable: configured?.key_variable,
    passVariables: configured?.env,
    maxBytes: configured?.max_bytes,
    effort: configured?.effort,
  };
  const agent = resolveAgent(settings, env);
  const name = given ?? (configured ? spec : agent.backend);
  if (name.toLowerCase() === LINT) {
    throw new GainsayError('bad-reviewer', 'The name "lint" belongs to the built-in checks. Choose another.');
  }
  return { name, settings: sha256(JSON.stringify(settings)).slice(0, 16), agent };
}

/** Whether an entry only picks among what the user has set up, and so may come from a repository or an agent. */
export function isNameOnly(config: Config, entry: string): boolean {
  return entry.toLowerCase() === LINT || isCliSpec(entry) || Object.hasOwn(config.reviewers ?? {}, entry);
}

/** Refuses reviewers and checks that do more than pick among what the user has set up. */
export function refuseUnconfigured(
  config: Config,
  { reviewers = [], checks = [] }: { reviewers?: string[] | undefined; checks?: string[] | undefined },
): void {
  const refusal = (kind: string, given: string, known: string[]): GainsayError =>
    new GainsayError(
      'not-configured',
      `${JSON.stringify(given)} is not the name of a configured ${kind}, and only the person can add one. ` +
        (known.length > 0 ? `Choose from ${known.join(', ')}, or name none.` : 'There is none, so name none.'),
    );
  const reviewer = reviewers.find((entry) => !isNameOnly(config, entry));
  if (reviewer !== undefined)
    throw refusal('reviewer', reviewer, [...Object.keys(config.reviewers ?? {}), LINT, ...CLI_NAMES]);
  const known = Object.keys(config.checks ?? {});
  const check = checks.find((name) => !known.includes(name));
  if (check !== undefined) throw refusal('check', check, known);
}

function nameFileInErrors(file: string | undefined, resolve: () => Model): Model {
  try {
    return resolve();
  } catch (error) {
    if (!file || !(error instanceof GainsayError)) throw error;
    throw new GainsayError(error.code, `${file}, "panel": ${error.message}`);
  }
}
