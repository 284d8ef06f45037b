import { join } from 'node:path';
import type { Cli } from '../cli.js';

export const opencode: Cli = {
  name: 'opencode',
  title: 'OpenCode',
  npm: 'opencode-ai',
  tested: '1.19.5',
  maxBytes: 600 * 1024,
  standby: true,
  modelChoosesProvider: true,
  signIn: 'Run `opencode auth login`, and choose a model in OpenCode or write opencode:PROVIDER/MODEL',
  variables: {
    running: ['OPENCODE'],
    keys: ['OPENCODE_API_KEY'],
    settings: ['OPENCODE_CONFIG', 'OPENCODE_CONFIG_DIR'],
  },
  settingsFolder: (env, home) => join(env.XDG_CONFIG_HOME || join(home, '.config'), 'opencode'),
  loadDriver: () => import('./driver.js'),
  loadSetup: async () => (await import('./setup.js')).setup,
};
