// The findings here are model-written.
import { expect, test } from 'vitest';
import { changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { served } from '../../web/served.js';

const at = { path: 'a.js', line: 1, quote: 'redirect(location);' };
const FIRST = finding('The redirect page overwrites its target', {
  ...at,
  why: 'The redirect page takes the location.',
});
const SECOND = finding('The redirect page runs scripts', {
  ...{ ...at, severity: 'minor' },
  why: 'The redirect page takes the location, whatever its scheme.',
});

test('a second problem in a group is visible wherever the group is shown or sent', async () => {
  const repo = repository({ 'a.js': 'one\n' });
  repo.write('a.js', `${at.quote}\n`);
  const [a, b] = [model(repo, 'a', changes(FIRST)), model(repo, 'b', changes(SECOND))];
  const review = ['review', '--case', 'redirects', ...a.flags, ...b.flags];
  const printed = async (...args) => (await repo.gainsay(...args)).stdout;
  const inFull = [await printed(...review)];
  expect((await repo.json('status', 'redirects')).findings).toMatchObject([
    { title: FIRST.title, severity: 'major', also: [{ reviewer: 'b', severity: 'minor', title: SECOND.title }] },
  ]);
  expect(await printed('status', 'redirects')).toContain(SECOND.title);
  const { get } = await served(repo);
  expect((await get('/cases/redirects')).html).toContain(`Also from b: ${SECOND.title}`);
  for (const format of ['sarif', 'markdown', 'flywheel', 'report']) {
    inFull.push(await printed('export', 'redirects', '--format', format));
  }
  await repo.gainsay(...review, '--fresh');
  for (const text of [...inFull, a.calls()[1]].map((one) => one.replace(/\s+/g, ' '))) {
    expect(text).toContain(SECOND.title);
    expect(text).toContain('whatever its scheme');
  }
});
