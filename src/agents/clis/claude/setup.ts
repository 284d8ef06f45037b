import { dirname, join } from 'node:path';
import { HOOK_LABEL, type Setup, toUsualSettings } from '../setup.js';

export const setup: Setup = {
  placeInSettings({ settingsFolder: folder, env, tools }) {
    const file = join(folder, 'settings.json');
    return {
      server: { file: join(env.CLAUDE_CONFIG_DIR ? folder : dirname(folder), '.claude.json'), json: { type: 'stdio' } },
      permission: { file, list: ['permissions', 'allow'], words: tools.map((tool) => `mcp__gainsay__${tool}`) },
      stopHook: { file, event: 'Stop', label: HOOK_LABEL },
      planHook: {
        file,
        event: 'PreToolUse',
        matcher: 'ExitPlanMode',
        label: ['statusMessage', 'Gainsay: is this plan reviewed?'],
      },
    };
  },
  instructionFiles: { home: '.claude/CLAUDE.md', repository: 'CLAUDE.md' },
  repositorySettings: (programs) => ({
    '.mcp.json': JSON.stringify({ mcpServers: toUsualSettings(programs).mcpServers }),
    '.claude/settings.json': JSON.stringify({ hooks: toUsualSettings(programs).hooks }),
  }),
  mockHome: (url) => ({
    '.claude/settings.json': JSON.stringify({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy-key', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    }),
  }),
  plainRun: { args: ['--print'], env: { DISABLE_AUTOUPDATER: '1' } },
};
