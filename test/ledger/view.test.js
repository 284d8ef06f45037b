import { expect, test } from 'vitest';
import { findRepository } from '../../src/git/repository.js';
import { append } from '../../src/ledger/append.js';
import { viewLedger } from '../../src/ledger/view.js';
import { team } from './clones.js';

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
