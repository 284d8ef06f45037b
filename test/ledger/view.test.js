import { rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { newCaseName } from '../../src/core/case.js';
import { findRepository } from '../../src/git/repository.js';
import { append } from '../../src/ledger/append.js';
import { viewLedger } from '../../src/ledger/view.js';
import { repository } from '../support/sandbox.js';
import { team } from './clones.js';

// The bundler supplies this, and briefs are noted under it.
vi.stubGlobal('GAINSAY_VERSION', '0.0.0');

const open = (repo) => findRepository(repo.dir, repo.env);

test('the view after a commit of ours is what a new process reads, whatever had been fetched', async () => {
  const { first, clone } = team();
  await first.gainsay('verdict', 'plan', 'reject', '--message', 'From the first clone');
  await first.gainsay('sync');
  const second = clone('second');
  const store = open(second);
  const [name] = viewLedger(store).named('plan');

  async function expectSameAfterCommit(count) {
    await append(store, (transaction) => transaction.draft(name).add({ type: 'case.closed' }));
    const [ours, fresh] = [store, open(second)].map((one) => viewLedger(one));
    expect(ours.copies('plan')).toEqual(fresh.copies('plan'));
    expect(ours.named('plan')[0].events).toHaveLength(name.events.length + count);
  }
  await expectSameAfterCommit(1);
  await expectSameAfterCommit(2);
  await first.gainsay('verdict', 'plan', 'reject', '--message', 'And again');
  await first.gainsay('sync');
  second.git('fetch', '-q');
  await expectSameAfterCommit(4);

  await second.gainsay('verdict', 'plan', 'reject', '--message', 'From another process');
  expect(viewLedger(store).named('plan')[0].verdicts).toHaveLength(3);
});

test('so is its index, from the first commit on, and the briefs of a busy place', async () => {
  const repo = repository({ 'plan.md': '# Plan\n' });
  const store = open(repo);
  const look = (view) => ({
    cases: view.indexed('place:file:plan.md'),
    briefs: view.briefs('place:file:plan.md'),
  });
  await repo.gainsay('review', 'plan.md', '--reviewer', 'lint');
  const [{ subject }] = viewLedger(open(repo)).all();
  repo.git('update-ref', '-d', 'refs/gainsay/ledger');

  // The last two commits go to cases whose briefs have been noted.
  for (let count = 0; count < 12; count++) {
    const event = count < 10 ? { type: 'case.moved', subject } : { type: 'case.closed' };
    await append(store, (transaction) => transaction.draft(newCaseName(`plan-${count % 10}`, null)).add(event));
    const ours = look(viewLedger(store));
    rmSync(repo.path('.git/gainsay/briefs'), { recursive: true, force: true });
    expect(ours).toEqual(look(viewLedger(open(repo))));
  }
  expect(look(viewLedger(store)).cases).toHaveLength(10);
});
