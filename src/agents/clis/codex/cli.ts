import { join } from 'node:path';
import type { Cli } from '../cli.js';

export const codex: Cli = {
  name: 'codex',
  title: 'Codex',
  npm: '@openai/codex',
  tested: '0.177.3',
  maxBytes: 800 * 1024,
  signIn: 'Run `codex login`',
  variables: {
    running: ['CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED', 'CODEX_THREAD_ID'],
    keys: ['CODEX_API_KEY'],
    settings: ['CODEX_HOME'],
  },
  settingsFolder: (env, home) => env.CODEX_HOME || join(home, '.codex'),
  loadDriver: () => import('./driver.js'),
  loadSetup: async () => (await import('./setup.js')).setup,
};
