import type { Usage } from '../../core/review.js';
import type { AgentRequest, Effort, Environment, Login } from '../agent.js';
import type { Fault } from '../diagnosis.js';
import type { Exit, Program } from '../process-group.js';

/** What a driver is given for one try of one request. */
export interface CliCall extends Pick<AgentRequest, 'prompt' | 'schema' | 'access'> {
  /** The user's message. */
  input: string;
  model: string | undefined;
  /** Only if Gainsay's configuration sets one. Otherwise the user's own setting for the CLI applies, or else the default. */
  effort: Effort | undefined;
  /** The time until the deadline, for the CLI's own limits on a silent request. */
  timeoutMs: number;
  /** The user's whole environment. The driver chooses what the CLI gets of it, which includes `passVariables`. */
  env: Environment;
  passVariables: string[];
  settingsFolder: string;
  /** The CLI, as it was found on the PATH. */
  program: string;
  cwd: string;
  /** A folder with no files. It is `cwd` if the model gets no files. */
  empty: string;
  /** An empty folder, outside `cwd`, for the files that configure this try. */
  home: string;
  /** Runs the CLI. */
  run(args: string[], env: Environment, more?: Partial<Pick<Program, 'input' | 'stopAtLine' | 'cwd'>>): Promise<Exit>;
}

/** What a CLI's output says. With neither `text` nor `fault`, the CLI crashed. */
export interface CliReply {
  exit: Exit;
  text?: string | undefined;
  cutOff?: boolean;
  warning?: string | undefined;
  fault?: Fault | undefined;
  usage?: Usage;
}

/**
 * Runs one agent CLI with the user's login and none of their instructions, hooks or servers. The CLI's own retries stay
 * on, since only it can repeat one request without starting the whole run again.
 */
export interface Driver {
  ask(call: CliCall): Promise<CliReply>;
  /** The login that `ask` would use. It calls no model. */
  checkLogin(call: CliCall): Promise<Login>;
}

export const LOGIN_UNKNOWN: Login = { signedIn: null, how: 'did not say whether it is signed in' };
export const SIGNED_OUT: Login = { signedIn: false, how: 'not signed in' };
