import { join } from 'node:path';
import type { Cli } from '../cli.js';

export const gemini: Cli = {
  name: 'gemini',
  title: 'Gemini CLI',
  npm: '@google/gemini-cli',
  tested: '0.72.0',
  maxBytes: 3 * 1024 * 1024,
  signIn:
    'Run `gemini` and choose a paid GEMINI_API_KEY under /auth, or set GOOGLE_CLOUD_PROJECT for a Code Assist licence',
  variables: {
    running: ['GEMINI_CLI'],
    keys: ['GEMINI_API_KEY'],
    settings: ['GEMINI_CLI_HOME', 'GOOGLE_GENAI_USE_VERTEXAI'],
  },
  settingsFolder: (env, home) => join(env.GEMINI_CLI_HOME || home, '.gemini'),
  loadDriver: () => import('./driver.js'),
  loadSetup: async () => (await import('./setup.js')).setup,
};
