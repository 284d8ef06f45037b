import { existsSync } from 'node:fs';
import { record } from '../../cases/record.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { type Actor, type Asked, askedSchema, type Channel, type Ending, type Run } from '../../core/run.js';
import { findRepository } from '../../git/repository.js';
import { leaveOutUnusableClis } from '../../review/prepare/default-panel.js';
import { DEFAULT_TIMEOUT_SECONDS, isNameOnly, refuseUnconfigured } from '../../review/prepare/panel.js';
import { type Config, loadConfig } from '../../workspace/config.js';
import type { Context, Workspace } from '../../workspace/workspace.js';
import type { Position } from '../steps/advance.js';
import { type AddEvents, type Driver, loadDriver, type RunContext, replayRun } from './driver.js';
import { hasForeignEvent, noteOwnEvents } from './own-run.js';
import { defaultAuthor, type Roles, resolveRoles } from './roles.js';
import { loadSettings, type RunSettings, saveSettings } from './settings.js';

/** Someone who can be asked directly. */
export interface Person {
  via: Channel;
  /** Their words, or null if they give none, which leaves the question pending. `problem` is why the last were refused. */
  ask(markdown: string, problem: string | null): Promise<string | null>;
  /** Shows Markdown at once. Without this, it comes back in the result. */
  tell?(markdown: string): void;
}

export interface RunOptions extends Context {
  /** `host`, or a model. What is not given here stays as the run last had it. */
  author?: string | undefined;
  reviewers?: string[] | undefined;
  timeout?: number | undefined;
  checks?: string[] | undefined;
  person?: Person | undefined;
  /** For a caller that may name no command. Reviewers and checks must be configured, and a run is not found by path. */
  namesOnly?: boolean | undefined;
  /** Told the run's `case` once all that this call brought is recorded. From then on, `next` can take its place. */
  onRun?: ((label: string) => void) | undefined;
}

/** Where a run is kept. `label` is all that `next`, `submit` and `answer` need to find it again. */
export interface RunPlace {
  workspace: Workspace;
  label: string;
}

/** A run's settings, and all that follows from them. */
export interface ResolvedSettings {
  /** The folder where the run began. Its `store` is the run's own ledger. */
  workspace: Workspace;
  config: Config;
  settings: RunSettings;
  roles: Roles;
  /** For each call to a model, and each check. */
  timeoutSeconds: number;
}

/** One call of the runner on one run. */
export interface Session {
  label: string;
  driver: Driver;
  /** Always up to date with what this session has recorded. */
  readonly context: RunContext;
  position(): Position;
  /** Records a step's result. False if another process has recorded that step first. */
  complete(step: { id: string; question?: Asked }, result: unknown, actor: Actor, more?: AddEvents[]): Promise<boolean>;
  end(ending: Ending): Promise<void>;
  change(settings: Partial<RunSettings>): void;
}

/**
 * Merges this call's options into the run's saved settings, and refuses any that are wrong. It may ask every agent CLI
 * for its login, so hand its result on.
 */
export async function resolveSettings(
  workspace: Workspace,
  options: RunOptions,
  saved: RunSettings | null,
): Promise<ResolvedSettings> {
  const cwd = saved && existsSync(saved.cwd) ? saved.cwd : workspace.cwd;
  if (saved && cwd !== saved.cwd) workspace.warn(`The run began in ${saved.cwd}, which is gone. It goes on in ${cwd}.`);
  const configFile = workspace.configFile ?? saved?.config;
  const repo = cwd === workspace.cwd ? workspace.repo : findRepository(cwd, workspace.env);
  const there = { ...workspace, cwd, repo, configFile };
  const config = await leaveOutUnusableClis(there, await loadConfig(there), options.reviewers ?? saved?.reviewers);
  const settings: RunSettings = {
    ...saved,
    cwd,
    linked: repo?.commonDir === workspace.store.commonDir && repo.env.GIT_DIR !== repo.commonDir,
    config: configFile,
    author: options.author ?? saved?.author ?? defaultAuthor(there, config, options.person?.via === 'terminal'),
    reviewers: options.reviewers ?? saved?.reviewers,
    // Naming a reviewer again gives it another try.
    leftToHost: options.reviewers ? undefined : saved?.leftToHost,
    timeout: options.timeout ?? saved?.timeout,
    checks: options.checks ?? saved?.checks,
  };
  if (options.namesOnly) {
    refuseUnconfigured(config, options);
    refuseIfStartedWithCommands(workspace, config, settings);
  }
  const timeoutSeconds = settings.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  return { workspace: there, config, settings, roles: resolveRoles(there, config, settings), timeoutSeconds };
}

/** An agent can start a run from its sandbox with any flags. They must not take effect outside it. */
function refuseIfStartedWithCommands({ configFile }: Workspace, config: Config, settings: RunSettings): void {
  const { reviewers = [], checks = [] } = settings;
  const isNamed =
    reviewers.every((entry) => isNameOnly(config, entry)) &&
    checks.every((name) => Object.hasOwn(config.checks ?? {}, name));
  if (isNamed && settings.config === configFile) return;
  throw new GainsayError(
    'not-configured',
    'That run was started with a reviewer, a check or a configuration file of its own, so it can go on only from the command line.',
  );
}

export async function openSession(
  { workspace: here, label }: RunPlace,
  start: { kase: Case; run: Run; scratch: string; resolved: ResolvedSettings | undefined },
  options: RunOptions,
): Promise<Session> {
  const { scratch } = start;
  const { id, workflow } = start.run;
  const saved = loadSettings(here.store, id);
  // A run that came by `sync` could say that a command was approved. A consultation runs none, and may travel.
  if (!saved && workflow !== 'consult') {
    throw new GainsayError(
      'foreign-run',
      `That ${workflow} run was started in another clone or in a worktree that is gone, and cannot go on here. Start a new one.`,
    );
  }
  const refuseIfAddedTo = (one: Case): void => {
    if (!hasForeignEvent(here.store, one, id)) return;
    throw new GainsayError(
      'foreign-run',
      `That ${workflow} run has a step that was recorded in another clone, and cannot go on. Start a new one.`,
    );
  };
  refuseIfAddedTo(start.kase);
  const resolved = start.resolved ?? (await resolveSettings(here, options, saved));
  const driver = await loadDriver(workflow);
  const { workspace, roles } = resolved;
  let { settings } = resolved;
  let { kase } = start;
  const findRun = (one: Case): Run => one.runs.find((run) => run.id === id) as Run;
  let stored = JSON.stringify(saved);
  // A host may run its commands in a pseudo-terminal, which does not make it a person.
  const person = options.person?.via === 'terminal' && !roles.author ? undefined : options.person;

  return {
    label,
    driver,
    get context() {
      return { ...resolved, settings, kase, run: findRun(kase), scratch, person };
    },
    position: () => replayRun(driver, findRun(kase)),
    async complete({ id: step, question: shown }, result, actor, more = []) {
      const question = shown && askedSchema.parse(shown);
      const { isFirst, now } = await record(workspace, (transaction) => {
        const draft = transaction.draft(start.kase);
        refuseIfAddedTo(draft.kase);
        const isFirst = !findRun(draft.kase).steps.has(step);
        if (isFirst) {
          for (const add of more) add(draft, transaction);
          const body = { run: id, step, result: result ?? null, doer: actor, question };
          noteOwnEvents(here.store, id, draft.add({ type: 'step.completed', ...body }));
        }
        return { isFirst, now: draft.kase };
      });
      if (now.events.length > kase.events.length) kase = now;
      return isFirst;
    },
    end: (ending) =>
      record(workspace, (transaction) => {
        const draft = transaction.draft(start.kase);
        if (!findRun(draft.kase).ending)
          noteOwnEvents(here.store, id, draft.add({ type: 'run.ended', run: id, ending }));
      }),
    change(changes) {
      settings = { ...settings, ...changes };
      if (JSON.stringify(settings) !== stored) saveSettings(workspace.store, id, settings);
      stored = JSON.stringify(settings);
    },
  };
}
