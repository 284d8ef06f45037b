import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { APPROVAL, CLIS, setUp } from './clis.js';

const LOGINS = { claude: '.claude/.credentials.json', codex: '.codex/auth.json', gemini: '.gemini/settings.json' };

describe.each(Object.entries(LOGINS))('gainsay doctor on %s', (name, login) => {
  test('tells a signed-in user from a signed-out one, and calls no model', async () => {
    const { server, repo, user } = await setUp(name, APPROVAL);
    const check = async () => (await repo.json('doctor')).checks.find((one) => one.name === name);
    const ready = await check();
    expect(ready).toMatchObject({ state: 'ok', signed_in: true, version: ready.tested_version });
    for (const file of [login, '.gemini/.env']) rmSync(user.path(file), { force: true });
    expect(await check()).toMatchObject({ state: 'failed', signed_in: false, cure: expect.stringContaining(name) });
    expect(server.requests).toEqual([]);
  });
});

describe.each(Object.keys(CLIS))('gainsay doctor on %s', (name) => {
  test("--isolation passes, without the user's own provider or home", async () => {
    const { server, repo, user } = await setUp(name, APPROVAL);
    const before = readdirSync(user.dir, { recursive: true });
    const { code, checks } = await repo.json('doctor', '--isolation');
    expect({ code, check: checks.at(-1) }).toMatchObject({ code: 0, check: { kind: 'isolation', name, state: 'ok' } });
    expect([server.requests, server.strays]).toEqual([[], []]);
    expect(readdirSync(user.dir, { recursive: true })).toEqual(before);
    expect(readdirSync(repo.tmp)).toEqual([]);
  });
});

test('--isolation fails for a Claude Code that ignores our switches', async () => {
  const { repo } = await setUp('claude', APPROVAL);
  const script = `#!/bin/sh\nunset CLAUDE_CODE_DISABLE_ATTACHMENTS\nexec '${join(inject('agentsBin'), 'claude')}' --print\n`;
  rmSync(join(repo.bin, 'claude'));
  repo.write(join(repo.bin, 'claude'), script, { mode: 0o755 });
  const { code, checks } = await repo.json('doctor', '--isolation');
  expect(code).toBe(1);
  expect(checks.at(-1)).toMatchObject({
    state: 'failed',
    detail: expect.stringContaining("the user's instruction file"),
  });
});
