import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { eventWith } from '../../ledger/clones.js';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../../support/samples.js';
import { programPath, repository } from '../../support/sandbox.js';

const rejected = remembered(async (...findings) => {
  const repo = repository({ 'plan.md': PLAN });
  const codex = model(repo, 'codex', changes(...findings));
  const review = (...flags) => repo.json('review', 'plan.md', ...codex.flags, ...flags);
  await review();
  return { repo, codex, review, respond: (...args) => repo.json('respond', 'plan', ...args) };
});

describe('respond', () => {
  test('refuses an empty answer, an unknown finding and the plan itself, and records nothing', async () => {
    const { repo, respond } = await rejected(LOST_DATA);
    repo.write('empty.md', '\n');
    repo.write('blank.md', (await respond('--template')).template);
    const tip = repo.git('rev-parse', 'refs/gainsay/ledger');
    const refusals = [
      ['empty-answer', 'F1', '--rebutted', ' \n'],
      ['empty-answer', '--file', 'empty.md'],
      ['empty-answer', '--file', 'blank.md'],
      ['unknown-finding', 'F9', '--rebutted', 'No'],
      ['usage', 'F1', '--rebutted', 'No', '--addressed', 'Yes'],
      ['usage', '--file', 'plan.md'],
    ];
    for (const [code, ...args] of refusals) {
      expect(await respond(...args), args.join(' ')).toMatchObject({ code: 2, error: { code } });
    }
    expect(repo.git('rev-parse', 'refs/gainsay/ledger')).toBe(tip);
    expect(['empty.md', 'blank.md', 'plan.md'].every(repo.exists)).toBe(true);
  });

  test('gives several findings one answer, all or none, and points a wrong flag to its own help', async () => {
    const { respond } = await rejected(LOST_DATA, SHARED_FILE);
    expect((await respond('F1', 'F9', '--deferred', 'Next release')).error.code).toBe('unknown-finding');
    expect((await respond('F2', '--rebutted', 'One export at a time')).open).toEqual(['F1']);
    expect((await respond('F1', 'F2', '--deferred', 'Next release')).open).toEqual([]);
    expect((await respond('F1', '--fixed')).error.message).toContain('See "gainsay respond --help".');
  });

  test('reads its own template, which the ledger holds before it is deleted', async () => {
    const { repo, respond } = await rejected(LOST_DATA, SHARED_FILE);
    const { stdout } = await repo.gainsay('respond', 'plan', '--template');
    const filled = stdout.replace(/^Answer:$/m, 'Answer: rebutted: The table is a scratch copy.');
    repo.write('answers.md', filled);
    expect(await respond('--file', 'answers.md')).toMatchObject({
      findings: [{ id: 'F1', state: 'rebutted', answer: 'The table is a scratch copy.' }],
      open: ['F2'],
    });
    expect(repo.exists('answers.md')).toBe(false);
    expect(JSON.parse(eventWith(repo, 'file.consumed').text).text).toBe(filled);
  });

  test('that is killed before the section is written keeps the file, and a second run finishes', async () => {
    const { repo, respond } = await rejected(LOST_DATA);
    repo.write('answers.md', 'F1: rebutted: It is a copy.\n');
    // The first write to the ledger holds the answers, and the second announces the section.
    const killer = `#!/bin/sh
case "$*" in *fast-import*)
  echo >> '${repo.base}/writes'
  if [ "$(grep -c '' '${repo.base}/writes')" = 2 ]; then kill -9 $PPID; exit 1; fi
esac
exec '${programPath('git')}' "$@"
`;
    rmSync(`${repo.bin}/git`);
    repo.write(`${repo.bin}/git`, killer, { mode: 0o755 });
    expect((await respond('--file', 'answers.md')).code).toBe(null);
    expect([repo.exists('answers.md'), repo.read('plan.md')]).toEqual([true, expect.stringContaining('Awaiting')]);

    expect((await respond('--file', 'answers.md')).code).toBe(0);
    expect([repo.exists('answers.md'), repo.read('plan.md')]).toEqual([false, expect.stringContaining('It is a copy')]);
    expect((await repo.json('show', 'plan', 'F1')).findings[0].answers).toHaveLength(1);
  });

  test('reads a free form, and keeps the file while an entry matches no finding', async () => {
    const { repo, respond } = await rejected(LOST_DATA, SHARED_FILE);
    const known = `# Rebuttals\n\n## Codex (REQUEST_CHANGES)\n\n### Concurrent exports overwrite the temporary file\n\n**Disagree.** One export runs at a time.\n`;
    repo.write('answers.md', `${known}\n### The logo is the wrong colour\n\n**Fixed.** It is blue now.\n`);
    const { code, stdout } = await repo.gainsay('respond', 'plan', '--file', 'answers.md');
    expect([code, stdout]).toEqual([
      2,
      expect.stringMatching(/answers.md is kept.*\n +line 9, "The logo is the wrong colour"/),
    ]);
    expect(repo.exists('answers.md')).toBe(true);

    repo.write('answers.md', known.replace(/^###.*/m, '\x1b[32m$&\x1b[0m'));
    expect(await respond('--file', 'answers.md')).toMatchObject({ code: 0, open: ['F1'] });
    expect(repo.exists('answers.md')).toBe(false);
    expect((await repo.json('show', 'plan', 'F2')).findings[0].answers).toHaveLength(1);
  });

  test('warns of "addressed" only while the subject is unchanged', async () => {
    const { repo, respond } = await rejected(LOST_DATA);
    expect((await respond('F1', '--addressed', 'Backed up')).warnings).toEqual([expect.stringContaining('unchanged')]);
    repo.write('plan.md', repo.read('plan.md').replace('Drop', 'Back up'));
    expect((await respond('f1', '--addressed', 'Step 1 is a backup')).warnings).toEqual([]);
    expect(repo.read('plan.md')).toMatch(/1\. Back up[\s\S]*\*\*Addressed\*\*: Step 1 is a backup/);
  });

  test('from several commands at once leaves every answer in the file', async () => {
    const topics = ['Encoding is unstated', 'Nobody owns the job', 'Disk may fill up', 'Dates lack a zone'];
    const { repo, respond } = await rejected(...topics.map((title) => finding(title)));
    await Promise.all(topics.map((_, at) => respond(`F${at + 1}`, '--deferred', 'Later')));
    expect(repo.read('plan.md').match(/\*\*Deferred\*\*/g)).toHaveLength(4);
    expect((await repo.json('gate', 'plan.md')).state).toBe('rejected');
  });
});

test('a reviewer is asked for every problem at once, and for no work beyond the subject', async () => {
  const { codex } = await rejected(LOST_DATA);
  expect(codex.calls()[0]).toMatch(/list every real problem.*no request for work that the subject does not set out/s);
});

describe('rounds remember', () => {
  test('earlier findings and their answers, until reviewers let them go', async () => {
    const { repo, codex, review, respond } = await rejected(LOST_DATA, SHARED_FILE, finding('Nobody owns the job'));
    repo.write('plan.md', repo.read('plan.md').replace('Drop', 'Back up'));
    await respond('F1', '--addressed', 'Step 1 is a backup');
    await respond('F2', '--addressed', 'It takes a lock');
    const earlier = ['fixed', 'stands', 'withdrawn'].map((status, at) => ({
      id: `F${at + 1}`,
      status,
      why: 'I looked',
    }));
    codex.will({ ...changes(), earlier });
    expect(await review()).toMatchObject({ dispute: false, findings: [{ id: 'F2', state: 'open' }], earlier: [] });
    expect(codex.calls()[1]).toMatch(/F1 \(blocker\)[\s\S]*Step 1 is a backup[\s\S]*F3 [\s\S]*has not answered/);
    expect(repo.read('plan.md')).toContain('- Earlier finding F2: stands. I looked');
    await review('--fresh');
    expect(codex.calls()[2].match(/^\W*F\d \(/gm)).toEqual([expect.stringContaining('F2')]);
  });

  test.each([
    ['by its label', finding('The migration is irreversible', { repeats: 'F1' })],
    [
      'in other words about the same text',
      finding('Irreversible migration', { path: 'plan.md', quote: LOST_DATA.quote }),
    ],
    [
      'in like words',
      finding('Every order is destroyed by step 1', { why: 'With no backup, the dropped orders are lost.' }),
    ],
  ])('a rebutted finding raised again %s, which is a dispute for a person', async (_, again) => {
    const { repo, codex, respond } = await rejected(LOST_DATA);
    await respond('F1', '--rebutted', 'The table is a scratch copy');
    codex.will(changes(again));
    const { code, stdout } = await repo.gainsay('review', 'plan.md', ...codex.flags);
    expect([code, stdout]).toEqual([1, expect.stringContaining('a dispute for a person')]);
    expect((await repo.json('status', 'plan')).findings).toMatchObject([
      { id: 'F1', state: 'rebutted', disputed: true },
    ]);
  });

  test('how many there were since the last approval, and an answer alone approves nothing', async () => {
    const { repo, codex, review, respond } = await rejected(LOST_DATA);
    repo.write('gainsay.yaml', 'feedback: off\n');
    await respond('F1', '--rebutted', 'The table is a scratch copy');
    expect(await repo.json('gate', 'plan.md')).toMatchObject({ code: 1, state: 'rejected' });
    for (const round of [2, 3]) expect(await review('--fresh')).toMatchObject({ round });
    expect(await review('--fresh')).toMatchObject({ code: 4, error: { code: 'round-limit' } });
    expect(codex.calls()).toHaveLength(3);
    codex.will(approve({ earlier: [{ id: 'F1', status: 'withdrawn', why: 'It is a copy.' }] }));
    expect(await review('--fresh', '--another-round')).toMatchObject({ round: 4, gate_open: true });
    expect(await review('--fresh')).toMatchObject({ round: 5 });
  });
});
