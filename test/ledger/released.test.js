import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { remembered } from '../support/remembered.js';
import { repository } from '../support/sandbox.js';
import { served } from '../web/served.js';
import { expectSameOutputs } from './released-outputs.js';

/*
 * `released/1` and `released/2` hold ledgers that versions 0.1.0 and 0.2.0 wrote, with every type of event, and what the
 * commands then said of them. They are never edited or made again: a release that stores more adds a folder. The replies
 * in them are model-written.
 */
const stored = (name) => fileURLToPath(new URL(`released/1/${name}`, import.meta.url));

const restored = remembered(() => {
  const repo = repository();
  repo.git('fetch', '-q', '--update-head-ok', stored('repository.bundle'), 'refs/*:refs/*');
  repo.git('reset', '-q', '--hard');
  return repo;
});

test('a ledger of format 1 opens whole', async () => {
  const repo = await restored();
  expect(await repo.json('fsck')).toMatchObject({ code: 0, damage: [] });
  const lines = readFileSync(stored('cases.jsonl'), 'utf8').trim().split('\n');
  expect((await repo.json('status')).cases).toHaveLength(lines.length);
  const { get } = await served(repo);
  for (const { name, status, show } of lines.map((line) => JSON.parse(line))) {
    expect(await repo.json('status', name)).toMatchObject(status);
    expect(await repo.json('show', name)).toMatchObject(show);
    expect((await get(`/cases/${name}`)).status).toBe(200);
  }
});

test('its verdicts still bind to their content, and its cases go on', async () => {
  const repo = await restored();
  const stateOf = async (...args) => (await repo.json('gate', ...args)).state;
  expect(await stateOf('docs/refunds.md')).toBe('approved');
  expect(await stateOf('docs/search.md')).toBe('edited');
  expect(await stateOf('plan.md')).toBe('rejected');
  expect(await stateOf('--commit', 'coupons', '--base', 'main')).toBe('rejected');

  await repo.gainsay('respond', 'plan', 'F2', '--deferred', 'One user only.');
  expect(repo.read('plan.md')).toMatch(/It is a copy.*One user only/s);
  expect(await repo.json('verdict', 'plan', 'approve')).toMatchObject({ cycle: 2 });
  expect(await stateOf('plan.md')).toBe('approved');
});

test.each([
  ['add-tsv-export', { code: 4, step: { kind: 'task', text: expect.stringContaining('Which separator') } }],
  ['add-csv-export', { code: 0, step: { kind: 'done' }, stop_reason: 'approved' }],
])('the consultation %s of format 1 goes on, or stays finished', async (slug, expected) => {
  const repo = await restored();
  execFileSync('tar', ['-xzf', stored('consultations.tar.gz'), '-C', repo.home]);
  expect(await repo.json('consult', '--resume', slug)).toMatchObject(expected);
});

test('a ledger of version 0.2.0 opens whole, with its proofs, decisions, folders, stacks and runs', async () => {
  const repo = repository();
  await expectSameOutputs(repo, 'repository');
  const { get } = await served(repo);
  const { cases } = await repo.json('status', '--all');
  expect(cases.length).toBeGreaterThan(8);
  for (const { case: name } of cases) expect((await get(`/cases/${name}`)).status).toBe(200);
});
