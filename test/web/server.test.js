import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { remembered } from '../support/remembered.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { plainFolder, repository } from '../support/sandbox.js';
import { CODE, dismissed, FILES, judged } from '../workflows/receive/answers.js';
import { damage, served, wordsOf } from './served.js';

const reviewedPlan = remembered(async (...flags) => {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\n' });
  const critic = model(repo, 'critic', changes(LOST_DATA, SHARED_FILE));
  await repo.gainsay('review', 'plan.md', ...critic.flags, ...flags);
  return { repo, critic };
});

test('it answers only to its own names, only reads, and serves no file', async () => {
  const { repo } = await reviewedPlan();
  const refs = repo.git('for-each-ref');
  const { url, get, child, done } = await served(repo);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  for (const host of ['example.test', 'localhost.example.test', '127.0.0.1.example.test:80']) {
    expect(await get('/', { headers: { host } })).toMatchObject({
      status: 403,
      html: expect.not.stringContaining('plan'),
    });
  }
  expect((await get('/', { headers: { host: 'localhost:9000' } })).status).toBe(200);
  expect((await get('/', { method: 'POST' })).status).toBe(405);
  for (const path of [
    '/plan.md',
    '/../plan.md',
    '/.git/config',
    '/cases/..%2Fplan.md',
    '/cases/%',
    '/cases/plan?revision=2',
  ]) {
    expect(await get(path)).toMatchObject({ status: 404, html: expect.not.stringContaining('Drop the orders') });
  }
  expect(await get('/reviewers?since=soon')).toMatchObject({
    status: 400,
    words: expect.stringContaining('not a time'),
  });
  const policy = (await get('/cases/plan')).headers['content-security-policy'];
  expect(policy).toMatch(/^default-src 'none'; style-src 'sha256-[^ ]+'; script-src 'sha256-[^ ]+';/);
  expect([repo.git('for-each-ref'), repo.git('status', '--short')]).toEqual([refs, '']);
  child.kill('SIGINT');
  expect((await done).code).toBe(0);
});

test('a busy port gets another, or a clear message if it was asked for', async () => {
  const folder = plainFolder();
  const taken = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => taken.close());
  await once(taken, 'listening');
  const port = String(taken.address().port);
  expect(await folder.json('ui', '--port', port)).toMatchObject({
    code: 2,
    error: { code: 'port-unavailable', message: expect.stringContaining(`Port ${port} is in use`) },
  });
  expect((await folder.json('ui', '--port', '70000')).error.code).toBe('usage');
  const [first, second] = [await served(folder, []), await served(folder, [])];
  expect(second.url).not.toBe(first.url);
  expect((await second.get('/')).words).toContain('No cases yet');
  expect((await second.get('/reviewers')).words).toContain('No rounds yet');
});

test('the list says what a case waits for at each stage, and is searched by any word of a finding', async () => {
  const { repo, critic } = await reviewedPlan('--case', 'team/export');
  const { get } = await served(repo);
  const listed = async (query = '') => (await get(`/?q=${query}`)).words;
  const version = (await get('/version')).html;
  expect(await listed('BACKUP+export')).toMatch(
    /Rejected.*answer each of the 2 open findings.* F1 blocker.*needs an answer/,
  );
  expect(await listed('%2Ftmp%2Fexport.csv')).toContain('team/export');
  expect(await listed('backup+unicorn')).toContain('No case matches');

  await repo.gainsay('respond', 'team/export', 'F1', '--addressed', 'There is a backup');
  await repo.gainsay('respond', 'team/export', 'F2', '--rebutted', 'One export runs at a time');
  expect((await get('/version')).html).not.toBe(version);
  expect((await get('/cases/team%2Fexport')).words).toMatch(
    /reviewed again.* gainsay review plan.md --case team\/export/,
  );

  critic.will({ ...changes(), earlier: [{ id: 'F2', status: 'stands', why: 'Nothing enforces it' }] });
  await repo.gainsay('review', 'plan.md', '--case', 'team/export', ...critic.flags);
  expect(await listed()).toMatch(/For a person: F2 is a dispute.*settle the dispute/);
  await repo.gainsay('verdict', 'team/export', 'override', '--message', 'Accepted');
  expect(await listed()).toContain('Approved');
  repo.write('plan.md', `${PLAN}4. Celebrate.\n`);
  expect(await listed()).toMatch(/Edited since review.*reviewed as it is now/);

  repo.write('gainsay.yaml', 'policy: [');
  expect(await get('/')).toMatchObject({ status: 409, words: expect.stringContaining('not valid YAML') });
  repo.write('gainsay.yaml', 'policy:\n  block_on: everything\n');
  expect(await get('/cases/team%2Fexport')).toMatchObject({
    status: 409,
    words: expect.stringMatching(/gainsay.yaml.*block_on/),
  });
});

test('a pending question is named, and its answer is on the timeline', async () => {
  const repo = repository({ 'README.md': FILES['README.md'] });
  repo.write('src/cart.js', FILES['src/cart.js']);
  const claim = finding('Is Promise<void> meant?', { ...CODE, needs_person: true });
  await repo.gainsay('review', ...model(repo, 'critic', changes(claim)).flags);
  const author = model(repo, 'author', judged(dismissed('F1', 'Intentional')));
  const { step } = await repo.json('receive', '--author', author.spec);
  const { get } = await served(repo);
  const question = 'Is F1, "Is Promise<void> meant?", rightly ruled Intentional?';
  expect((await get('/cases/main')).words).toContain(`Waiting for a person's decision ${question}`);
  await repo.gainsay('answer', 'main', '2', '--step', step.id);
  expect((await get('/cases/main')).words).toContain(`${question} Accept the ruling: Intentional`);
});

test('a ledger from elsewhere shows its findings, and says that the content is not here', async () => {
  const { repo } = await reviewedPlan();
  const other = repo.at('../other');
  other.git('init', '-q');
  other.git('fetch', '-q', repo.dir, 'refs/gainsay/ledger:refs/remotes/origin/gainsay-ledger');
  const { words } = await (await served(other)).get('/cases/plan');
  expect(words).toMatch(/revision 1 is not on this machine.*Step 1 destroys every order/);
});

test('a damaged event is shown as such on every page, with the rest of its case', async () => {
  const { repo } = await reviewedPlan();
  damage(repo, 'verdict.recorded');
  const { get } = await served(repo);
  expect((await get('/')).words).toMatch(/Damaged.*Repair the ledger/);
  expect((await get('/cases/plan')).words).toMatch(/cannot be read.*is unreadable.*Step 1 destroys every order/);
  expect((await get('/reviewers')).words).toMatch(/cannot be read.*critic/);
});

test('an exported change has its findings at their lines, and nothing that reviewers were not shown', async () => {
  const lines = (count) => Array.from({ length: count }, (_, at) => `step(${at + 1});\n`).join('');
  const repo = repository({ 'a.js': `guard();\n${lines(60)}`, 'b.js': 'untouched();\n' });
  repo.git('checkout', '-qb', 'work');
  repo.commit({ 'a.js': lines(60), '.env': 'TOKEN=first-secret\n' });
  const cites = [
    ['a.js', 'guard();'],
    ['a.js', 'step(50);'],
    ['b.js', 'untouched();'],
  ].map(([path, quote], at) => finding(['Nothing protects it', 'Too slow', 'Stale caller'][at], { path, quote }));
  const critic = model(repo, 'critic', changes(...cites), approve());
  await repo.gainsay('review', ...critic.flags);
  repo.commit({ 'a.js': lines(60).replace('step(50)', 'leap(50)'), '.env': 'TOKEN=second-secret\n' });
  await repo.gainsay('review', ...critic.flags);

  const { stdout } = await repo.gainsay('export', 'work', '--format', 'html');
  const stretches = stdout
    .split('</main>')[0]
    .split(/<div class="stretch"[^>]*>/)
    .filter((html) => html.includes('<details class="finding'));
  expect(stretches.map(wordsOf)).toEqual([
    expect.stringMatching(/^ 1 − guard \(\);.*Nothing protects it/),
    expect.stringMatching(/^ 51 − step \( 50 \).*Too slow/),
    expect.stringMatching(/^ 1 untouched.*Stale caller/),
  ]);
  expect(wordsOf(stdout)).toMatch(/From revision 1 to 2 .env not shown: likely secret a.js .* − step \( 50 \)/);
  expect(stdout).not.toMatch(/(?:first|second)-secret|href="\/|action=/);
  expect(stdout).not.toContain(repo.base);
  const first = await repo.gainsay('export', 'work', '--format', 'html', '--round', '1');
  expect(wordsOf(first.stdout)).toMatch(
    /After round 1, the gate was closed.*Revision 1 of 1.* 50 step \( 50 \).* 53 step \( 53 \); F2 major/,
  );
});

test('a file that the project keeps from reviewers is in no export', async () => {
  const repo = repository({ 'gainsay.yaml': 'ignore: [private.txt]\n' });
  repo.write('a.js', 'run();\n');
  const critic = model(repo, 'critic', approve());
  for (const text of ['first customer', 'second customer']) {
    repo.write('private.txt', `${text}\n`);
    await repo.gainsay('review', '--case', 'work', ...critic.flags);
  }
  const { stdout } = await repo.gainsay('export', 'work', '--format', 'html');
  expect(wordsOf(stdout)).toMatch(/private.txt not shown.*From revision 1 to 2 private.txt not shown/);
  expect(stdout).not.toContain('customer');
});

test('the list asks for no answer to findings that a person has approved in spite of', async () => {
  const { repo } = await reviewedPlan();
  await repo.gainsay('verdict', 'plan', 'approve');
  const { words } = await (await served(repo)).get('/');
  expect(words).toContain('Approved');
  expect(words).not.toContain('needs an answer');
});

test('a document is held to an uncommitted policy, as it is by the gate', async () => {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\npolicy:\n  quorum: 2\n' });
  repo.write('gainsay.yaml', 'feedback: off\npolicy:\n  quorum: 1\n');
  await repo.gainsay('review', 'plan.md', ...model(repo, 'critic', approve()).flags);
  expect((await repo.json('gate', 'plan.md')).open).toBe(true);
  const { get } = await served(repo);
  expect((await get('/')).words).toContain('plan Approved');
  expect((await get('/cases/plan')).words).toContain('The gate is open');
});
