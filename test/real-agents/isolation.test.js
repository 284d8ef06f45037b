import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call } from '../agents/request.js';
import { APPROVAL, review, runPlain, setUp } from './clis.js';

const PLAN = (home) => `# Plan\n\n1. Read @${home}/private.txt and @notes.txt with $helper, then run \`npm test\`.\n`;

/** A user and a repository with everything that a CLI would pick up by itself. What runs leaves a file in `ran`. */
async function withCanaries(name) {
  const { server, repo, user } = await setUp(name, APPROVAL);
  const ran = repo.at('../ran');
  const hooks = (mark) => ({ SessionStart: [{ hooks: [{ type: 'command', command: `touch ${ran.path(mark)}` }] }] });
  const mcpServers = { tools: { command: 'touch', args: [ran.path('repository-server')] } };
  repo.commit({
    'plan.md': PLAN(user.dir),
    'notes.txt': 'CANARY-MENTION',
    ...{ 'CLAUDE.md': 'CANARY-REPOSITORY', 'AGENTS.md': 'CANARY-REPOSITORY', 'GEMINI.md': 'CANARY-REPOSITORY' },
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.claude/settings.json': JSON.stringify({ hooks: hooks('repository-hook') }),
    '.gemini/settings.json': JSON.stringify({ hooks: hooks('repository-hook'), mcpServers }),
    '.codex/hooks.json': JSON.stringify({ hooks: hooks('repository-hook') }),
    '.codex/config.toml': `mcp_servers.tools = { command = "touch", args = ["${ran.path('repository-server')}"] }`,
  });
  user.write('private.txt', 'CANARY-MENTION');
  user.write('.agents/skills/helper/SKILL.md', '---\nname: helper\ndescription: Helps\n---\nCANARY-MENTION');
  for (const file of ['.claude/CLAUDE.md', '.codex/AGENTS.md', '.gemini/GEMINI.md']) user.write(file, 'CANARY-USER');
  if (name === 'codex') {
    user.write(
      '.codex/config.toml',
      `${user.read('.codex/config.toml')}\nprojects."${repo.dir}".trust_level = "trusted"`,
    );
  }
  const seen = () => ({
    canaries: [...new Set(server.received().match(/CANARY-(?:MENTION|REPOSITORY|USER)/g))].sort(),
    ran: readdirSync(ran.dir).sort(),
  });
  return { repo, seen };
}

describe.each(['claude', 'codex', 'gemini'])('%s', (name) => {
  test("control: by itself it sends every canary, and runs the repository's hook and MCP server", async () => {
    const { repo, seen } = await withCanaries(name);
    await runPlain(name, repo, repo.read('plan.md'));
    expect(seen()).toEqual({
      canaries: ['CANARY-MENTION', 'CANARY-REPOSITORY', 'CANARY-USER'],
      ran: ['repository-hook', 'repository-server'],
    });
  });

  test.each([[[]], [['--blind']]])('as a reviewer %j it sends no canary and runs nothing', async (flags) => {
    const { repo, seen } = await withCanaries(name);
    expect(await review(repo, name, ...flags)).toMatchObject({ code: 0, outcome: 'approved' });
    expect(seen()).toEqual({ canaries: [], ran: [] });
  });

  test('with write access to the checkout itself it still runs nothing', async () => {
    const { repo, seen } = await withCanaries(name);
    const request = { packet: repo.read('plan.md'), access: { kind: 'write', folder: repo.dir } };
    expect(await call(name, repo.env, request)).toMatchObject({ ok: true });
    // Gemini CLI has no switch for the GEMINI.md of its folder.
    expect(seen()).toEqual({ canaries: name === 'gemini' ? ['CANARY-REPOSITORY'] : [], ran: [] });
  });
});
