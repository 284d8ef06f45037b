import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { type Setup, toUsualSettings } from '../setup.js';

export const setup: Setup = {
  placeInSettings({ settingsFolder: folder, tools, keyVariables }) {
    const file = join(folder, 'settings.json');
    const rule = [{ mcpName: 'gainsay', toolName: tools, decision: 'allow', priority: 100 }];
    return {
      // Gemini CLI withholds keys from a server unless they are named.
      server: { file, json: { env: Object.fromEntries(keyVariables.map((name) => [name, `$${name}`])) } },
      permission: { file: join(folder, 'policies', 'gainsay.toml'), content: stringify({ rule }) },
      stopHook: { file, event: 'AfterAgent', label: ['name', 'gainsay'], usesPowerShell: true },
    };
  },
  instructionFiles: { home: '.gemini/GEMINI.md', repository: 'GEMINI.md' },
  repositorySettings: (programs) => ({ '.gemini/settings.json': JSON.stringify(toUsualSettings(programs)) }),
  mockHome: (url) => ({
    '.gemini/settings.json': JSON.stringify({
      model: { name: 'mock-model' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
    '.gemini/.env': `GEMINI_API_KEY=dummy-key\nGOOGLE_GEMINI_BASE_URL=${url}\n`,
  }),
  plainRun: { args: [], env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' } },
};
