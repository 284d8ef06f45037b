import { describe, expect, test } from 'vitest';
import { confidenceInterval, median } from '../../../src/views/stats/arithmetic.ts';
import { parseSince } from '../../../src/views/stats/stats.ts';
import { modelServer } from '../../support/model-server.js';
import { approve, changes, finding, model, shell } from '../../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../../support/samples.js';
import { plainFolder, repository } from '../../support/sandbox.js';

test('the figures match a ledger worked out on paper', async () => {
  const repo = repository({ 'plan.md': PLAN, 'other.md': '# Other\n\nShip it on a Friday.\n' });
  const invented = finding('The cache is never emptied', { quote: 'Keep a cache for ever' });
  const friday = finding('Nobody is on call at the weekend', { quote: 'Ship it on a Friday.', severity: 'minor' });
  const server = await modelServer([
    { json: changes(LOST_DATA, SHARED_FILE), usage: { input: 1000, output: 100, cost: 0.3 } },
    { json: changes(friday), usage: { input: 500, output: 50 } },
  ]);
  const config = repo.write(
    '../config.yaml',
    `reviewers: { paid: { spec: "openrouter:m", base_url: "${server.url}" } }`,
  );
  const own = model(repo, 'own', changes(LOST_DATA, invented), shell('exit 1'), approve());
  const review = (file) =>
    repo.run(['review', file, '--config', config, '--reviewer', 'paid', ...own.flags], {
      env: { OPENROUTER_API_KEY: 'mock' },
    });
  await review('plan.md');
  const between = new Date().toISOString();
  await review('other.md');
  const { findings } = await repo.json('status', 'plan');
  const label = ({ title }) => findings.find((one) => one.title === title).id;
  await repo.gainsay('respond', 'plan', label(LOST_DATA), '--addressed', 'A backup comes first');
  await repo.gainsay('respond', 'plan', label(SHARED_FILE), '--deferred', 'Next week');
  await repo.gainsay('respond', 'plan', label(invented), '--rebutted', 'There is no cache');
  await repo.gainsay('respond', 'other', 'F1', '--addressed', 'Now on Monday');

  expect(await repo.json('stats')).toMatchObject({
    cases: 2,
    rounds: 2,
    reviewers: [
      {
        reviewer: 'paid',
        findings: 3,
        upheld: { count: 3, of: 3, share: 1 },
        sole_upheld: 2,
        missing_quotes: { count: 0, of: 3 },
        tokens: { input: 1500, output: 150, calls: 2 },
        cost: { usd: 0.3, calls: 1 },
        // The finding of the round with no stated cost does not make the others look cheaper.
        cost_per_upheld: { usd: 0.15, rounds: 1, upheld: 2 },
        if_dropped: {
          missed: [
            { case: 'plan', title: SHARED_FILE.title },
            { case: 'other', id: 'F1' },
          ],
          sole_objections: 1,
        },
      },
      {
        reviewer: 'own',
        findings: 2,
        upheld: { count: 1, of: 2, share: 0.5 },
        rebutted: { count: 1, of: 2, share: 0.5 },
        sole_upheld: 0,
        missing_quotes: { count: 1, of: 2 },
        failures: { count: 1, of: 2 },
        time: { calls: 1 },
        tokens: { input: null, output: null },
        cost: { usd: null, calls: 0 },
        cost_per_upheld: { usd: null },
        if_dropped: { saved_usd: null, missed: [] },
      },
    ],
  });
  const { stdout } = await repo.gainsay('stats');
  expect(stdout).toMatch(/^Cost +≥ \$0\.30 \(1 of 2 calls\) +unknown$/m);
  expect(stdout).toMatch(
    /Dropping paid would have\n {2}saved at least \$0\.30.*\n {2}missed 2 upheld findings \(1 major, 1 minor\)/,
  );
  expect(await repo.json('stats', '--since', between)).toMatchObject({
    since: between,
    rounds: 1,
    reviewers: [
      { findings: 1, cost: { usd: null } },
      { findings: 0, upheld: { of: 0, share: null } },
    ],
  });
});

test('with no ledger it says how to start one', async () => {
  expect(await plainFolder().gainsay('stats')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No rounds yet'),
  });
});

describe('--since', () => {
  const now = new Date('2026-03-15T12:00:00Z');
  test.each([
    ['12h', '2026-03-15T00:00:00.000Z'],
    ['7D', '2026-03-08T12:00:00.000Z'],
    [' 2 weeks ago', '2026-03-01T12:00:00.000Z'],
    ['2026-02-28', '2026-02-28T00:00:00.000Z'],
    ['2026-02-28 09:30', '2026-02-28T09:30:00.000Z'],
    ['2026-03-01T01:00+02:00', '2026-02-28T23:00:00.000Z'],
  ])('takes "%s"', (text, moment) => expect(parseSince(text, now).toISOString()).toBe(moment));

  test.each(['', '7', '3m', 'March', '2026-02-30', '2026-13-01', '2026-01-01T25:00', '1/2/2026'])(
    'refuses "%s"',
    (text) => expect(() => parseSince(text, now)).toThrow('is not a time'),
  );
});

test('medians and intervals', () => {
  expect([[], [5], [9, 1], [10, 2, 3]].map(median)).toEqual([null, 5, 5, 3]);
  // Wilson's interval for 0 of n ends at z² / (n + z²).
  expect(confidenceInterval({ count: 0, of: 10, share: 0 })).toEqual([
    expect.closeTo(0),
    expect.closeTo(3.8416 / 13.8416, 6),
  ]);
  expect(confidenceInterval({ count: 50, of: 100, share: 0.5 })).toEqual([
    expect.closeTo(0.4038, 4),
    expect.closeTo(0.5962, 4),
  ]);
});
