import { join } from 'node:path';
import type { Cli } from '../cli.js';

export const claude: Cli = {
  name: 'claude',
  title: 'Claude Code',
  npm: '@anthropic-ai/claude-code',
  tested: '2.1.358',
  maxBytes: 600 * 1024,
  signIn: 'Run `claude auth login`',
  variables: {
    running: ['CLAUDECODE', 'CLAUDE_CODE_ENTRYPOINT'],
    keys: ['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN'],
    settings: ['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'],
  },
  settingsFolder: (env, home) => env.CLAUDE_CONFIG_DIR || join(home, '.claude'),
  loadDriver: () => import('./driver.js'),
  loadSetup: async () => (await import('./setup.js')).setup,
};
