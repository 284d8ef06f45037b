import { join } from 'node:path';
import type { Cli } from '../cli.js';

export const copilot: Cli = {
  name: 'copilot',
  title: 'Copilot CLI',
  npm: '@github/copilot',
  tested: '1.0.102',
  // Near its limit of 128,000 tokens it would replace the packet with a summary.
  maxBytes: 256 * 1024,
  standby: true,
  signIn: 'Run `copilot login`',
  variables: {
    running: ['COPILOT_CLI'],
    keys: ['COPILOT_GITHUB_TOKEN', 'COPILOT_PROVIDER_API_KEY'],
    settings: ['COPILOT_HOME', 'COPILOT_MODEL', 'COPILOT_PROVIDER_BASE_URL', 'COPILOT_PROVIDER_TYPE'],
  },
  settingsFolder: (env, home) => env.COPILOT_HOME || join(home, '.copilot'),
  loadDriver: () => import('./driver.js'),
  loadSetup: async () => (await import('./setup.js')).setup,
};
