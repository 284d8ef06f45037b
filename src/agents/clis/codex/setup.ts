import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { HOOK_LABEL, type Setup, toUsualSettings } from '../setup.js';

export const setup: Setup = {
  placeInSettings({ settingsFolder: folder, tools, allVariables }) {
    // Codex gives a server only the variables in `env_vars`. With `required`, Codex could not start without Gainsay.
    const tomlLines = [
      stringify({ env_vars: allVariables }).trim(),
      ...tools.map((tool) => `tools.${tool}.approval_mode = "approve"`),
    ];
    const note = 'Codex runs the stop hook only once you trust it: type /hooks in Codex.';
    return {
      server: { file: join(folder, 'config.toml'), tomlLines },
      stopHook: { file: join(folder, 'hooks.json'), event: 'Stop', label: HOOK_LABEL, usesPowerShell: true, note },
    };
  },
  instructionFiles: { home: '.codex/AGENTS.md', repository: 'AGENTS.md' },
  repositorySettings: (programs) => ({
    '.codex/hooks.json': JSON.stringify({ hooks: toUsualSettings(programs).hooks }),
    '.codex/config.toml': stringify({ mcp_servers: toUsualSettings(programs).mcpServers }),
  }),
  mockHome: (url, repository) => ({
    '.codex/config.toml': stringify({
      ...{ model_provider: 'mock', chatgpt_base_url: url, check_for_update_on_startup: false },
      model_providers: { mock: { name: 'mock', base_url: `${url}/v1` } },
      analytics: { enabled: false },
      features: { plugins: false, apps: false },
      projects: { [repository]: { trust_level: 'trusted' } },
    }),
  }),
  plainRun: { args: ['exec', '--dangerously-bypass-hook-trust', '-'] },
};
