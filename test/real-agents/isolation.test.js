import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canariesSeen, canaryFiles } from '../../src/setup/doctor/canaries.ts';
import { call } from '../agents/request.js';
import { APPROVAL, CLIS, review, runPlain, setUp } from './clis.js';

/** The canaries of `doctor --isolation`, for a user who is signed in. */
async function withCanaries(name) {
  const { server, repo, user } = await setUp(name, APPROVAL);
  const ran = repo.at('../ran');
  const files = await canaryFiles(user.dir, ran.dir);
  repo.commit(files.repository);
  for (const [file, content] of Object.entries(files.home)) user.write(file, content);
  if (name === 'codex') {
    user.write(
      '.codex/config.toml',
      `${user.read('.codex/config.toml')}\nprojects."${repo.dir}".trust_level = "trusted"`,
    );
  }
  if (name === 'copilot') user.write('.copilot/config.json', JSON.stringify({ trustedFolders: [repo.dir] }));
  return { repo, seen: () => canariesSeen(server.received(), readdirSync(ran.dir)) };
}

describe.each(Object.keys(CLIS))('%s', (name) => {
  test("control: by itself it sends every canary, and runs the repository's hook and MCP server", async () => {
    const { repo, seen } = await withCanaries(name);
    await runPlain(name, repo, repo.read('plan.md'));
    expect(seen()).toEqual([
      'user-instructions',
      'repository-instructions',
      ...(['opencode', 'copilot'].includes(name) ? [] : ['mention']),
      'repository-hook',
      'repository-server',
    ]);
  });

  test.each([[[]], [['--blind']]])('as a reviewer %j it sends no canary and runs nothing', async (flags) => {
    const { repo, seen } = await withCanaries(name);
    expect(await review(repo, name, ...flags)).toMatchObject({ code: 0, outcome: 'approved' });
    expect(seen()).toEqual([]);
  });

  test('with write access to the checkout itself it still runs nothing', async () => {
    const { repo, seen } = await withCanaries(name);
    const request = {
      packet: repo.read('plan.md'),
      access: { kind: 'write', folder: repo.dir, isHidden: () => false },
    };
    expect(await call(name, repo.env, request)).toMatchObject({ ok: true });
    // Gemini CLI has no switch for the GEMINI.md of its folder.
    expect(seen()).toEqual(name === 'gemini' ? ['repository-instructions'] : []);
  });
});

test('copilot loads nothing from a repository that holds the temporary folder', async () => {
  const { repo, seen } = await withCanaries('copilot');
  expect(await call('copilot', repo.env, { scratch: repo.at('tmp').dir })).toMatchObject({ ok: true });
  expect(seen()).toEqual([]);
});
