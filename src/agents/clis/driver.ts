import type { Usage } from '../../core/review.js';
import type { Access, AgentRequest, Environment, Login } from '../agent.js';
import type { Fault } from '../diagnosis.js';
import type { Exit } from '../process-group.js';

/** What a driver is given for one try of one request. */
export interface CliCall extends Pick<AgentRequest, 'prompt' | 'schema' | 'access'> {
  /** The user's message. */
  input: string;
  model: string | undefined;
  /** The user's whole environment. The driver chooses what the CLI gets of it, which includes `passVariables`. */
  env: Environment;
  passVariables: string[];
  settingsFolder: string;
  cwd: string;
  /** An empty folder, outside `cwd`, for the files that configure this try. */
  home: string;
  /** Runs the CLI. */
  run(args: string[], env: Environment, input?: string): Promise<Exit>;
}

/** What a CLI's output says. With neither `text` nor `fault`, the CLI crashed. */
export interface CliReply {
  exit: Exit;
  text?: string | undefined;
  cutOff?: boolean;
  fault?: Fault | undefined;
  usage?: Usage;
}

/** Runs one agent CLI with the user's login and none of their instructions, hooks or servers. */
export interface Driver {
  ask(call: CliCall): Promise<CliReply>;
  /** The login that `ask` would use. It calls no model. */
  checkLogin(call: CliCall): Promise<Login>;
}

export const LOGIN_UNKNOWN: Login = { signedIn: null, how: 'did not say whether it is signed in' };
export const SIGNED_OUT: Login = { signedIn: false, how: 'not signed in' };

/** Left alone, a CLI retries even a 401 for minutes. Gainsay retries instead, except where files may have changed. */
export function ownRetries(access: Access): number {
  return access.kind === 'write' ? 3 : 0;
}
