import { CLIS, type CliName } from '../../agents/clis/cli-agent.js';
import { installedClis } from '../../agents/resolve.js';
import { isInside } from '../../workspace/files.js';
import {
  type Context,
  openWorkspace,
  refuseIfNested,
  requireRepository,
  type Workspace,
} from '../../workspace/workspace.js';
import { agentEdits } from './agents.js';
import { changeFile, type FileChange } from './apply-edit.js';
import type { Edit } from './edit.js';
import { hookSwitch, prePushHook } from './git-hook.js';
import { type Launcher, launcherFor } from './launcher.js';
import { userConfig } from './user-config.js';

export interface InitOptions extends Context {
  /** The file that Node runs as Gainsay. */
  script: string;
  /** By default, those on the PATH. */
  agents?: CliName[] | undefined;
  prePush?: boolean | undefined;
  stopHook?: boolean | undefined;
  /** Remove the agents and hooks that are named, or with none named, everything. */
  undo?: boolean | undefined;
  /** Without it, only say what would be done. */
  write: boolean;
}

export interface InitResult {
  written: boolean;
  agents: CliName[];
  files: FileChange[];
  /** What is left for the user to know or do. */
  notes: string[];
}

interface Plan {
  agents: CliName[];
  edits: Edit[];
  notes: (string | false)[];
}

/** Sets Gainsay up for the user's agents, or takes it out again. A file that cannot be edited stops no other. */
export function init(options: InitOptions): InitResult {
  const { undo = false, write } = options;
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  if (options.prePush || options.stopHook) requireRepository(workspace, 'a hook');
  const launcher = launcherFor(options.script, workspace.env);
  const { agents, edits, notes } = (undo ? planUndo : planSetUp)(workspace, launcher, options);
  const files = [...new Set(edits.map(({ path }) => path))].map((path) => {
    const own = edits.filter((edit) => edit.path === path);
    return changeFile(path, undo ? own.reverse() : own, { undo, write });
  });
  return { written: write, agents, files, notes: notes.filter((note) => note !== false) };
}

function planSetUp(workspace: Workspace, launcher: Launcher, options: InitOptions): Plan {
  const { env, repo } = workspace;
  const { prePush = false, stopHook = false } = options;
  const agents = [...new Set(options.agents ?? installedClis(env))];
  const edits = [userConfig(workspace)];
  for (const name of agents) {
    const its = agentEdits(name, launcher, env);
    edits.push(...its.setUp, ...(stopHook ? [its.stopHook] : []));
  }
  if (repo && stopHook) edits.push(hookSwitch(repo, 'stop'));
  if (repo && prePush) edits.push(prePushHook(repo, launcher), hookSwitch(repo, 'pre-push'));
  const notes = [
    agents.length === 0 &&
      !options.agents &&
      'No agent CLI is on the PATH. Install claude, codex or gemini, or name one with --agent.',
    launcher.length > 1 &&
      `No lasting "gainsay" is on the PATH, so ${launcher[1]} is named by its path. If it or Node moves, run init again.`,
    stopHook && agents.includes('codex') && 'Codex runs the stop hook only once you trust it: type /hooks in Codex.',
  ];
  return { agents, edits, notes };
}

function planUndo(workspace: Workspace, launcher: Launcher, options: InitOptions): Plan {
  const { env, repo } = workspace;
  const isAll = !options.agents && !options.prePush && !options.stopHook;
  // An agent that has been uninstalled leaves its settings behind.
  const agents = isAll ? (Object.keys(CLIS) as CliName[]) : [...new Set(options.agents)];
  const edits = isAll ? [userConfig(workspace)] : [];
  const notes: Plan['notes'] = [];
  for (const name of agents) {
    const its = agentEdits(name, launcher, env);
    edits.push(...its.setUp, its.stopHook);
  }
  if (repo && (isAll || options.stopHook)) edits.push(hookSwitch(repo, 'stop'));
  if (repo && (isAll || options.prePush)) {
    const hook = prePushHook(repo, launcher);
    const isShared = !isInside(repo.commonDir, hook.path) && !isInside(repo.root, hook.path);
    edits.push(hookSwitch(repo, 'pre-push'), ...(isShared && !isAll ? [] : [hook]));
    notes.push(isShared && !isAll && `Other repositories may use ${hook.path}, so it stays. It does nothing here now.`);
  }
  return { agents, edits, notes };
}
