import type { Environment } from '../agent.js';
import type { Driver } from './driver.js';
import type { Setup } from './setup.js';

/** The facts about one agent CLI. Every command loads these, so its code is loaded only on demand. */
export interface Cli {
  /** The name of its program, and of its spec. */
  name: string;
  title: string;
  /** Its package, and the version that `test:agents` installs. */
  npm: string;
  tested: string;
  /** About three bytes for each token of its usual model's context. */
  maxBytes: number;
  /** It is used by default only if no other model can be, and `init` does not set it up. */
  standby?: true;
  /** A model's name also says which service is sent the subject, so only the user may give one. */
  modelChoosesProvider?: true;
  /** The cure for a missing or refused login. */
  signIn: string;
  /** What it sets for the commands that it runs, what holds its keys, and what chooses its settings or provider. */
  variables: Record<'running' | 'keys' | 'settings', string[]>;
  settingsFolder(env: Environment, home: string): string;
  loadDriver(): Promise<Driver>;
  loadSetup(): Promise<Setup>;
}
