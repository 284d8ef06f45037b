import { readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { changes, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

const KINDS = ['packets', 'replies', 'revisions'];
const filesOf = (repo, kind) => readdirSync(repo.path(`.git/gainsay/${kind}`));
const countsOf = (repo) => KINDS.map((kind) => filesOf(repo, kind).length);

function age(repo, days) {
  const then = new Date(Date.now() - days * 24 * 60 * 60 * 1000);
  for (const kind of KINDS)
    for (const name of filesOf(repo, kind)) utimesSync(repo.path(`.git/gainsay/${kind}/${name}`), then, then);
}

test('packets and raw replies go after keep_days, while revisions and findings stay', async () => {
  const repo = repository({ 'plan.md': PLAN, 'other.md': `${PLAN}4. Tell the customer.\n` });
  const a = model(repo, 'a', changes(LOST_DATA), changes(SHARED_FILE));
  await repo.gainsay('review', 'plan.md', ...a.flags);

  age(repo, 29);
  await repo.gainsay('review', 'other.md', ...a.flags);
  expect(countsOf(repo)).toEqual([2, 2, 2]);

  age(repo, 31);
  const config = repo.write('../config.yaml', 'keep_days: 60\n');
  await repo.gainsay('review', 'other.md', ...a.flags, '--config', config);
  expect(countsOf(repo)).toEqual([2, 2, 2]);

  const again = await repo.json('review', 'other.md', ...a.flags);
  expect(again).toMatchObject({ outcome: 'changes', calls: 0 });
  expect(countsOf(repo)).toEqual([0, 0, 2]);
  expect(await repo.json('show', 'plan')).toMatchObject({ findings: [{ title: LOST_DATA.title }], raw_replies: [] });
});
