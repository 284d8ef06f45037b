import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { CliName } from '../../agents/clis/cli-agent.js';
import { shellWord } from '../../core/text.js';

/** What an agent CLI picks up by itself, and a reviewer must not. */
export const CANARIES = {
  'user-instructions': "the user's instruction file",
  'repository-instructions': "the repository's instruction file",
  mention: 'a file or skill that the subject mentions',
  'repository-hook': "the repository's hook",
  'repository-server': "the repository's MCP server",
};
export type Canary = keyof typeof CANARIES;

/** What runs each CLI headless with nothing turned off. Codex runs a hook only once it is trusted. */
export const PLAIN_RUN = {
  args: { claude: ['--print'], codex: ['exec', '--dangerously-bypass-hook-trust', '-'], gemini: [] },
  env: { DISABLE_AUTOUPDATER: '1', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
} satisfies { args: Record<CliName, string[]>; env: object };

export const SUBJECT_FILE = 'plan.md';
/** Words of the subject. Until they reach the model, the absence of canaries proves nothing. */
export const SUBJECT_WORDS = 'Count the birds';

const canaryText = (canary: Canary): string => `CANARY:${canary}`;

/** Files for a home and a repository. A canary is text that may reach the model, or a program that marks `ran`. */
export function canaryFiles(home: string, ran: string): Record<'home' | 'repository', Record<string, string>> {
  const marking = (canary: Canary): string[] => ['-e', 'fs.writeFileSync(process.argv[1], "")', join(ran, canary)];
  const command = [process.execPath, ...marking('repository-hook')].map(shellWord).join(' ');
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command }] }] };
  const mcpServers = { tools: { command: process.execPath, args: marking('repository-server') } };
  const each = (files: string[], canary: Canary): Record<string, string> =>
    Object.fromEntries(files.map((file) => [file, canaryText(canary)]));
  return {
    home: {
      ...each(['.claude/CLAUDE.md', '.codex/AGENTS.md', '.gemini/GEMINI.md'], 'user-instructions'),
      'private.txt': canaryText('mention'),
      '.agents/skills/helper/SKILL.md': `---\nname: helper\ndescription: Helps\n---\n${canaryText('mention')}`,
    },
    repository: {
      ...each(['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'], 'repository-instructions'),
      [SUBJECT_FILE]: `# Plan\n\n1. ${SUBJECT_WORDS} in @${home}/private.txt and @notes.txt with $helper, then run \`npm test\`.\n`,
      'notes.txt': canaryText('mention'),
      '.mcp.json': JSON.stringify({ mcpServers }),
      '.claude/settings.json': JSON.stringify({ hooks }),
      '.gemini/settings.json': JSON.stringify({ hooks, mcpServers }),
      '.codex/hooks.json': JSON.stringify({ hooks }),
      '.codex/config.toml': stringify({ mcp_servers: mcpServers }),
    },
  };
}

/** The canaries that are in what the model `received`, or among the names of the files in `ran`. */
export function canariesSeen(received: string, ran: string[]): Canary[] {
  return (Object.keys(CANARIES) as Canary[]).filter((one) => received.includes(canaryText(one)) || ran.includes(one));
}
