import type { Usage } from '../../core/review.js';
import type { Access, AgentRequest, Environment, Login } from '../agent.js';
import type { Fault } from '../diagnosis.js';
import type { Exit } from '../process-group.js';

/** One try of one request. */
export interface Call extends Pick<AgentRequest, 'prompt' | 'schema' | 'access'> {
  /** The user's message. */
  input: string;
  model: string | undefined;
  /** The user's whole environment, and the variables that their configuration passes on. */
  env: Environment;
  passed: string[];
  cwd: string;
  /** An empty folder, outside `cwd`, for the files that configure this try. */
  home: string;
  /** Runs the CLI. */
  run(args: string[], env: Environment, input?: string): Promise<Exit>;
}

/** What a CLI's output says. With neither `text` nor `fault`, it broke before it could say. */
export interface Report {
  exit: Exit;
  text?: string | undefined;
  cutOff?: boolean;
  fault?: Fault | undefined;
  usage?: Usage;
}

/** All that differs between agent CLIs. */
export interface Driver {
  /** The cure for a missing or refused login. */
  signIn: string;
  ask(call: Call): Promise<Report>;
  /** The login that `ask` would use. It calls no model. */
  login(call: Call): Promise<Login>;
}

export const LOGIN_UNKNOWN: Login = { signedIn: null, how: 'did not say whether it is signed in' };
export const SIGNED_OUT: Login = { signedIn: false, how: 'not signed in' };

/** Left alone, a CLI retries even a 401 for minutes. Gainsay retries instead, except where files may have changed. */
export function ownRetries(access: Access): number {
  return access.kind === 'write' ? 3 : 0;
}
