import { findCli, listClis, MAIN_CLI_NAMES } from '../../agents/clis/registry.js';
import { installedClis } from '../../agents/resolve.js';
import { groupBy } from '../../core/lists.js';
import { isInside } from '../../workspace/files.js';
import { type Context, openWorkspace, refuseIfNested, requireRepository } from '../../workspace/workspace.js';
import { checkSandbox } from '../doctor/sandbox.js';
import { listAgentEdits } from './agent-edits.js';
import { changeFile, type FileChange } from './apply-edit.js';
import type { Edit } from './edit.js';
import { hookSwitch, prePushHook } from './git-hook.js';
import { chooseLauncher, type Launcher } from './launcher.js';
import { provesByDefault, userConfig } from './user-config.js';

export interface InitOptions extends Context {
  /** The file that Node runs as Gainsay. */
  script: string;
  /** By default, those on the PATH. */
  agents?: string[] | undefined;
  prePush?: boolean | undefined;
  stopHook?: boolean | undefined;
  planHook?: boolean | undefined;
  /** Write `prove: true` into a configuration that is still as init wrote it. */
  prove?: boolean | undefined;
  /** Remove the agents and hooks that are named, or with none named, everything. */
  undo?: boolean | undefined;
  /** Without it, only say what would be done. */
  write: boolean;
}

export interface InitResult {
  written: boolean;
  agents: string[];
  files: FileChange[];
  /** What is left for the user to know or do. */
  notes: string[];
}

const PROVE_OFFER =
  'The sandbox works here, so every review could show its serious findings as failing tests. ' +
  'To have that, add --prove, or set "prove: true" in your configuration.';

/** Sets Gainsay up for the user's agents, or takes it out again. A file that cannot be edited stops no other. */
export async function init(options: InitOptions): Promise<InitResult> {
  const { undo = false, write } = options;
  const workspace = openWorkspace(options);
  const { env, repo } = workspace;
  refuseIfNested(workspace);
  const namesHook = options.prePush || options.stopHook || options.planHook;
  if (namesHook) requireRepository(workspace, 'a hook');
  const launcher = chooseLauncher(options.script, env);
  const undoAll = undo && !options.agents && !namesHook;
  // Undoing covers every agent, because one that has been uninstalled leaves its settings behind.
  const agents = [
    ...new Set(options.agents ?? (undoAll ? MAIN_CLI_NAMES : undo ? [] : installedClis(env, MAIN_CLI_NAMES))),
  ];
  const proves = options.prove === true || provesByDefault(workspace);
  const edits: Edit[] = undo && !undoAll ? [] : [userConfig(workspace, proves)];
  const notes: string[] = [];

  const hooks = { stop: undo || options.stopHook === true, plan: undo || options.planHook === true };
  for (const cli of agents.flatMap((name) => findCli(name) ?? [])) {
    edits.push(...(await listAgentEdits(cli, { launcher, env, hooks })));
  }
  if (!undo && options.planHook && !edits.some(({ what }) => what === 'the plan hook')) {
    notes.push('No agent that is being set up has a plan hook. Only Claude Code does: give --agent claude.');
  }
  if (repo && (undoAll || options.planHook)) edits.push(hookSwitch(repo, 'plan'));
  if (repo && (undoAll || options.stopHook)) edits.push(hookSwitch(repo, 'stop'));
  if (repo && (undoAll || options.prePush)) {
    const hook = prePushHook(repo, launcher);
    const stays = undo && !undoAll && !isInside(repo.commonDir, hook.path) && !isInside(repo.root, hook.path);
    if (stays) notes.push(`Other repositories may use ${hook.path}, so it stays. It does nothing here now.`);
    edits.push(...(stays ? [] : [hook]), hookSwitch(repo, 'pre-push'));
  }
  if (!undo) notes.push(...listSetUpNotes(agents.length === 0 && !options.agents, launcher, edits));
  if (!undo && !proves && (await checkSandbox(workspace, {})).state === 'ok') notes.push(PROVE_OFFER);

  const files = [...groupBy(edits, ({ path }) => path)].map(([path, own]) =>
    changeFile(path, undo ? own.reverse() : own, { undo, write }),
  );
  return { written: write, agents, files, notes };
}

function listSetUpNotes(foundNoAgent: boolean, [, script]: Launcher, edits: Edit[]): string[] {
  return [
    foundNoAgent &&
      `No agent CLI is on the PATH. Install ${listClis('name', MAIN_CLI_NAMES)}, or name one with --agent.`,
    script &&
      `No lasting "gainsay" is on the PATH, so ${script} is named by its path. If it or Node moves, run init again.`,
    ...edits.map(({ note }) => note),
  ].filter((note) => typeof note === 'string');
}
