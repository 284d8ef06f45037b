import { expect, test } from 'vitest';
import { listNamespaces } from '../../src/core/signing.js';
import { eventFiles, eventId } from '../../src/ledger/layout.js';
import { alter, eventWith, LEDGER } from '../ledger/clones.js';
import { token } from '../support/credentials.js';
import { approve, changes, finding } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { signingTeam } from './keys.js';

/* Anyone who can push can write any event by hand. Each test adds one, and sends it to a signer's clone. */

const kinds = ({ in_the_way }) => in_the_way.map(({ kind }) => kind);

/** Adds an unsigned copy of the event that holds `words`, with other `fields`, and with its entries in the index. */
function addCopy(repo, words, fields) {
  const { signature: _, ...event } = { ...JSON.parse(eventWith(repo, words).text), ...fields };
  const text = `${JSON.stringify(event)}\n`;
  const files = eventFiles({ ...event, id: eventId(text) }, text);
  alter(repo, LEDGER, Object.fromEntries(files.map(({ path, content }) => [path, content])));
}

test('a case that takes the id of another hides none of its rejections', async () => {
  const { ci, maintainer, author, review, share } = signingTeam();
  await review(ci, approve());
  await maintainer.gainsay('verdict', 'second-look', 'reject', 'plan.md', '--message', 'Step 1 loses data');
  await share(ci, author);
  await share(maintainer, author);
  // Cases are found in the order of their events' ids, so some of these come after the real one.
  for (let copy = 0; copy < 12; copy++) {
    const fields = { slug: `copy-${copy}`, after: [], verdict: 'approved', message: '' };
    addCopy(author, 'Step 1 loses data', fields);
  }
  await share(author, ci);
  expect(kinds(await ci.json('gate', 'plan.md'))).toEqual(['rejected-by-person']);
});

test('a ticked task leads back only to a signed approval', async () => {
  const { ci, maintainer, author, share } = signingTeam();
  const tasks = (box) => `# Tasks\n\n- [${box}] T001 Add the export\n`;
  const plan = (repo, box, spec) => {
    repo.write('feature/tasks.md', tasks(box));
    repo.write('feature/spec.md', spec);
  };
  plan(maintainer, ' ', PLAN);
  await maintainer.gainsay('verdict', 'feature', 'approve', 'feature', '--message', 'Signed');
  await share(maintainer, author);
  const other = `${PLAN}\nSkip the backup.\n`;
  plan(author, ' ', other);
  await author.gainsay('verdict', 'feature', 'approve', 'feature', '--message', 'Mine');
  const [signed, own] = ['"Signed"', '"Mine"'].map((words) => JSON.parse(eventWith(author, words).text).subject);
  addCopy(author, '"Mine"', { subject: { ...own, digest: signed.digest }, at: '2999-01-01T00:00:00.000Z' });
  await share(author, ci);
  plan(ci, 'x', other);
  expect((await ci.json('gate', 'feature')).code).toBe(1);
  plan(ci, 'x', PLAN);
  expect((await ci.json('gate', 'feature')).code).toBe(0);
});

test.each([
  ['is not here', 'elsewhere.md'],
  ['is another file', 'other.md'],
])('a maintainer who names only a case approves nothing that it was pointed at, and that %s', async (_, file) => {
  const { ci, maintainer, author, review, share } = signingTeam();
  await review(ci, changes(finding('No backup')));
  await share(ci, author);
  author.write(file, '# Skip the backup\n');
  maintainer.write('other.md', '# Skip the backup\n');
  await author.gainsay('verdict', 'plan', 'approve', file);
  await share(author, maintainer);
  expect((await maintainer.json('verdict', 'plan', 'approve')).error?.code).toBe('unsigned-subject');
  expect((await maintainer.json('verdict', 'plan', 'approve', 'plan.md')).signed_by).toBe('maintainer@example.com');
});

test('a run does not go on from an answer that another clone recorded', async () => {
  const { ci, maintainer, author, review, share } = signingTeam();
  await review(ci, changes(finding('May cards be exported?', { needs_person: true })));
  await share(ci, maintainer);
  const start = () => maintainer.json('consolidate', 'plan.md', '--author', 'host');
  const { step } = await start();
  await share(maintainer, author);
  const run = eventWith(author, 'run.started').id;
  const result = { words: 'Yes', option: null, via: 'terminal' };
  addCopy(author, 'run.started', {
    type: 'step.completed',
    run,
    step: step.id,
    result,
    doer: { kind: 'person' },
    clock: 99,
  });
  await share(author, maintainer);
  expect((await maintainer.json('next', 'plan')).error?.code).toBe('foreign-run');
  expect((await start()).step.id).toBe(`${step.id}.2`);
  expect(kinds(await maintainer.json('gate', 'plan.md'))).toContain('needs-person');
});

test('an answer to lint counts only once a signed round’s reviewers have seen it', async () => {
  const { ci, author, critic, review, share } = signingTeam();
  for (const repo of [ci, author]) repo.write('plan.md', `${PLAN}\nSign in with ${token('plan')}.\n`);
  const withLint = (repo, reply) => review(repo, reply, '--reviewer', 'lint');
  const rebut = async () => {
    await author.gainsay('respond', 'plan', 'F1', '--rebutted', 'It is only an example');
    await share(author, ci);
  };
  expect((await withLint(author, approve())).outcome).toBe('changes');
  await rebut();
  expect((await withLint(ci, approve())).outcome).toBe('changes');
  await share(ci, author);
  await rebut();
  expect((await withLint(ci, approve())).gate_open).toBe(true);
  expect(critic.calls().at(-1)).toContain('It is only an example');
});

test('the pre-push hook stays closed on an unsigned approval, and says how a signer gets the branch', async () => {
  const { author, critic } = signingTeam();
  author.git('checkout', '-qb', 'feat');
  author.commit({ 'a.js': 'exports.a = 1;\n' });
  await author.gainsay('review', ...critic.flags);
  const push = (to) => {
    const input = `refs/heads/feat ${author.git('rev-parse', 'feat')} refs/heads/${to} ${'0'.repeat(40)}\n`;
    return author.run(['hook', 'pre-push', '--json'], { input });
  };
  const [toBranch, toMain] = [await push('feat'), await push('main')];
  expect([toBranch.code, toMain.code]).toEqual([1, 1]);
  expect(toBranch.stdout).toContain('--no-verify');
  expect(toMain.stdout).not.toContain('--no-verify');
});

test("receive's answer needs a signature only if it carries a proof", () => {
  const answered = (proof) => ({ type: 'finding.answered', disposition: { workflow: 'receive', proof } });
  expect([answered(null), answered({ kind: 'proven' })].map(listNamespaces)).toEqual([[], ['gainsay-round']]);
});
