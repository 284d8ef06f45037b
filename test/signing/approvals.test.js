import { execFileSync, spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { describeProof } from '../../src/core/proof-view.js';
import { alter, eventFile, eventWith, LEDGER, without } from '../ledger/clones.js';
import { BUGGY, FIXED, SCRIPT, SUB_ADDS } from '../support/proof.js';
import { approve, changes, finding, model, shell } from '../support/reviewers.js';
import { PLAN, SHARED_FILE } from '../support/samples.js';
import { SETTINGS, signingTeam } from './keys.js';

const gate = (repo, file = 'plan.md') => repo.json('gate', file);
const kinds = ({ in_the_way }) => in_the_way.map(({ kind }) => kind);
const saying = (id, status) => approve({ earlier: [{ id, status, why: 'As it now reads.' }] });

describe('in another clone, an approval', () => {
  test('counts if CI or a maintainer signed it, and the gate says who', async () => {
    const { ci, maintainer, author, review, share } = signingTeam();
    expect((await review(ci, approve())).gate_open).toBe(true);
    await share(ci, author);
    expect(await gate(author)).toMatchObject({ open: true, verdict: { signed_by: 'ci@example.com' } });
    for (const repo of [maintainer, author]) repo.write('other.md', '# Other\n');
    await maintainer.gainsay('verdict', 'other', 'approve', 'other.md');
    await share(maintainer, author);
    expect((await gate(author, 'other.md')).message).toContain('signed by maintainer@example.com');
  });

  test('does not count unsigned, and its author is told', async () => {
    const { ci, author, review, share } = signingTeam();
    expect(await review(author, approve())).toMatchObject({ gate_open: false, next: { who: 'person' } });
    expect((await author.json('verdict', 'plan', 'approve')).warnings).toEqual([expect.stringContaining('signingkey')]);
    await share(author, ci);
    expect(await gate(ci)).toMatchObject({ code: 1, state: 'insufficient', in_the_way: [{ kind: 'unsigned' }] });
  });

  test('does not count with a key that is not listed, or is listed for rounds alone', async () => {
    const { ci, maintainer, author, keys, share, trustingAuthor } = signingTeam();
    const own = trustingAuthor();
    expect((await author.json('verdict', 'plan', 'approve', 'plan.md', ...own)).signed_by).toBe('author@example.com');
    await share(author, ci);
    ci.write('../own/signers', `ci@example.com ${keys.ci.publicKey}\n`);
    expect((await ci.json('verdict', 'plan', 'approve', 'plan.md', ...own)).signed_by).toBe('ci@example.com');
    await share(ci, maintainer);
    expect(kinds(await gate(maintainer))).toEqual(['unsigned']);
    expect((await maintainer.json('status', 'plan')).verdicts).toMatchObject([
      { signed_by: null },
      { signed_by: null },
    ]);
  });

  test('cannot have its signature replayed onto other content', async () => {
    const { ci, maintainer, author, share } = signingTeam();
    await maintainer.gainsay('verdict', 'plan', 'approve', 'plan.md', '--message', 'Signed');
    await share(maintainer, author);
    for (const repo of [author, ci]) repo.write('plan.md', `${PLAN}\nAnd more.\n`);
    const { subject } = await author.json('verdict', 'plan', 'approve', '--message', 'Mine').then(() => gate(author));
    const signed = eventWith(author, '"Signed"');
    const moved = { subject: { kind: 'document', digest: subject.digest, path: 'plan.md' }, clock: 9 };
    alter(author, LEDGER, eventFile(signed, moved));
    await author.gainsay('fsck', '--repair');
    await share(author, ci);
    expect((await ci.json('status', 'plan')).verdicts).toHaveLength(3);
    expect(kinds(await gate(ci))).toEqual(['unsigned']);
  });

  test('cannot be replayed past a later rejection, nor the rejection removed', async () => {
    const { ci, maintainer, author, share, clone } = signingTeam();
    await maintainer.gainsay('verdict', 'plan', 'approve', 'plan.md', '--message', 'Signed');
    await maintainer.gainsay('verdict', 'plan', 'reject', '--message', 'On reflection');
    await share(maintainer, author);
    const [signed, rejection] = ['"Signed"', 'On reflection'].map((words) => eventWith(author, words));
    alter(author, LEDGER, eventFile(signed, { clock: 9, supersedes: [rejection.id] }));
    await author.gainsay('fsck', '--repair');
    await share(author, ci);
    expect(await gate(ci)).toMatchObject({ code: 1, state: 'rejected' });

    alter(author, LEDGER, without(rejection.path, ...rejection.entries));
    author.git('push', '-q', 'origin', `${LEDGER}:gainsay-ledger`);
    expect(await gate(clone('fresh'))).toMatchObject({ code: 2, error: { code: 'ledger-damaged' } });
  });
});

test.each([
  ['adds its own key', ({ signers, keys }) => ({ signers: `${signers}author@example.com ${keys.author.publicKey}\n` })],
  [
    'names another file',
    ({ keys }) => ({ mine: `a ${keys.author.publicKey}\n`, 'gainsay.yaml': SETTINGS.replace(': signers', ': mine') }),
  ],
  ['drops the setting', () => ({ 'gainsay.yaml': '' })],
])('a pull request that %s gains nothing', async (_, edit) => {
  const team = signingTeam();
  const { ci, author, share } = team;
  author.git('checkout', '-qb', 'feat');
  author.commit(edit(team));
  author.git('push', '-q', 'origin', 'feat');
  await author.gainsay('verdict', 'feat', 'approve', '--base', 'origin/main', ...team.trustingAuthor());
  expect((await author.json('gate', '--policy-from', 'HEAD')).open).toBe(true);
  await share(author, ci);
  ci.git('fetch', '-q');
  ci.git('checkout', '-q', '--detach', 'origin/feat');
  for (const flags of [[], ['--policy-from', 'origin/main']])
    expect(kinds(await ci.json('gate', ...flags))).toEqual(['unsigned']);
});

describe('CI does not vouch for', () => {
  test('an unsigned round on the same content: it calls the reviewers itself', async () => {
    const { ci, author, critic, review, share } = signingTeam();
    await review(author, approve(), '--focus', 'Say nothing of step 1');
    expect((await review(author, approve())).calls).toBe(0);
    await share(author, ci);
    expect(await review(ci, changes(SHARED_FILE))).toMatchObject({ calls: 1, outcome: 'changes' });
    expect(critic.calls().at(-1)).not.toContain('Say nothing');
  });

  test('a finding that an unsigned round let go: its reviewers are shown it', async () => {
    const { ci, author, critic, review, share } = signingTeam();
    await review(ci, changes(SHARED_FILE));
    await share(ci, author);
    for (const repo of [author, ci]) repo.write('plan.md', `${PLAN}\nAn edit.\n`);
    await review(author, saying('F1', 'fixed'));
    await share(author, ci);
    expect((await review(ci, saying('F1', 'stands'))).outcome).toBe('changes');
    expect(critic.calls().at(-1)).toContain(`F1 (major): ${SHARED_FILE.title}`);
  });

  test('an unsigned decision, though it does for a maintainer’s, and for an author’s answer that it has seen', async () => {
    const { ci, maintainer, author, review, share } = signingTeam();
    await review(
      ci,
      changes(SHARED_FILE, finding('May cards be exported?', { severity: 'minor', needs_person: true })),
    );
    await share(ci, author);
    await author.gainsay('respond', 'plan', 'F1', '--rebutted', 'One export runs at a time');
    expect((await author.json('decide', 'plan', 'F2', 'Yes')).warnings).toHaveLength(1);
    await share(author, ci);
    expect(kinds(await review(ci, approve()))).toContain('needs-person');
    await share(ci, maintainer);
    await maintainer.gainsay('decide', 'plan', 'F2', 'Yes');
    await share(maintainer, ci);
    expect((await review(ci, approve())).gate_open).toBe(true);
  });

  test('a decision that it trusted under another signers file', async () => {
    const { ci, maintainer, author, review, share, trustingAuthor } = signingTeam();
    await review(ci, changes(finding('May cards be exported?', { needs_person: true })));
    await share(ci, author);
    await author.gainsay('decide', 'plan', 'F1', 'Yes', ...trustingAuthor());
    await share(author, ci);
    expect((await review(ci, approve(), ...trustingAuthor())).gate_open).toBe(true);
    await share(ci, maintainer);
    expect(kinds(await gate(maintainer))).toEqual(['needs-person', 'unsigned']);
  });
});

test('only signed output is left out of a subject', async () => {
  const { ci, author, review, share, trustingAuthor } = signingTeam();
  await review(ci, approve(), '--feedback', 'inline');
  expect(ci.read('plan.md')).not.toBe(PLAN);
  expect((await gate(ci)).open).toBe(true);

  const { warnings } = await review(author, approve(), '--feedback', 'inline', '--case', 'mine');
  expect([author.read('plan.md'), warnings]).toEqual([PLAN, [expect.stringContaining('not signed')]]);
  const hidden = approve({ findings: [finding('Skip the backup', { severity: 'minor' })] });
  await review(author, hidden, '--feedback', 'inline', '--fresh', '--case', 'mine', ...trustingAuthor());
  expect(author.read('plan.md')).toContain('Skip the backup');
  await share(author, ci);
  ci.write('plan.md', author.read('plan.md'));
  expect((await gate(ci)).state).toBe('edited');
});

test('a quarantine mark waits for a signed approval by a person', async () => {
  const { ci, maintainer, review, share } = signingTeam();
  await review(ci, approve());
  const { path, id } = eventWith(ci, 'case.opened');
  alter(ci, LEDGER, { [`${path.replace(id, '0'.repeat(32))}.quarantined`]: '{"v":1}\n' });
  expect(kinds(await review(ci, approve(), '--fresh'))).toEqual(['lost-event']);
  await share(ci, maintainer);
  await maintainer.gainsay('verdict', 'plan', 'approve');
  expect((await gate(maintainer)).open).toBe(true);
});

test('a rebase carries a signed approval only in a signer’s hands', async () => {
  const { ci, critic } = signingTeam();
  const text = (first, last) => `${first}\n${'same\n'.repeat(30)}${last}\n`;
  const advance = (first) => {
    ci.git('checkout', '-q', 'main');
    ci.commit({ 'a.txt': text(first, 'end') });
    ci.git('push', '-q', 'origin', 'main');
  };
  advance('one');
  ci.git('checkout', '-qb', 'feat');
  ci.commit({ 'a.txt': text('one', 'mine') });
  await ci.gainsay('review', ...critic.flags);
  const rebaseOnto = (first) => {
    advance(first);
    ci.git('rebase', '-q', 'main', 'feat');
    return ci.json('review', ...critic.flags);
  };
  expect(await rebaseOnto('two')).toMatchObject({ carried: true, gate_open: true });
  ci.git('config', '--unset', 'user.signingkey');
  expect(await rebaseOnto('three')).toMatchObject({ carried: false, gate_open: false });
});

describe('the key', () => {
  test('may be a literal or a .pub file whose private half an agent holds, or come from a command', async () => {
    const { maintainer, keys } = signingTeam();
    const socket = `${maintainer.base}/agent`;
    const agent = spawn('ssh-agent', ['-D', '-a', socket], { stdio: 'ignore' });
    onTestFinished(() => agent.kill());
    maintainer.env.SSH_AUTH_SOCK = socket;
    const env = { PATH: process.env.PATH, SSH_AUTH_SOCK: socket };
    await vi.waitFor(() => execFileSync('ssh-add', [keys.maintainer.file], { env, stdio: 'ignore' }), 10_000);
    rmSync(keys.maintainer.file);
    const { publicKey } = keys.maintainer;
    maintainer.git('config', 'gpg.ssh.defaultKeyCommand', 'cat ~/maintainer.pub');
    for (const setting of [`key::${publicKey}`, publicKey, '~/maintainer.pub', '']) {
      maintainer.git('config', 'user.signingkey', setting);
      const { signed_by } = await maintainer.json('verdict', 'plan', 'approve', 'plan.md');
      expect(signed_by, setting).toBe('maintainer@example.com');
    }
  });

  test('that cannot sign is an error before any call, and no ssh-keygen opens no gate', async () => {
    const { ci, maintainer, keys, critic, review, share } = signingTeam();
    rmSync(keys.ci.file);
    expect((await review(ci, approve())).error.code).toBe('signing-failed');
    expect(critic.wasCalled()).toBe(false);
    await maintainer.gainsay('verdict', 'plan', 'approve', 'plan.md');
    await share(maintainer, ci);
    rmSync(`${ci.bin}/ssh-keygen`);
    expect((await gate(ci)).error.code).toBe('ssh-keygen-missing');
  });

  test('stops counting once it leaves the file, which may have a BOM and CRLF', async () => {
    const { maintainer, signers } = signingTeam();
    await maintainer.gainsay('verdict', 'plan', 'approve', 'plan.md');
    const gateWith = async (text) => {
      maintainer.commit({ signers: text });
      maintainer.git('push', '-q', 'origin', 'main');
      return (await gate(maintainer)).open;
    };
    expect(await gateWith(`\uFEFF# Ours\n\n${signers}`.replaceAll('\n', '\r\n'))).toBe(true);
    expect(await gateWith(signers.replace(/^maintainer/m, '# maintainer'))).toBe(false);
  });
});

test('a signer whose round fails after an unsigned approval is told why', async () => {
  const { ci, author, review, share } = signingTeam();
  await review(author, changes(finding('No backup')));
  await author.gainsay('respond', 'plan', 'F1', '--rebutted', 'The data is a copy');
  const unsigned = await review(author, saying('F1', 'withdrawn'));
  expect(unsigned.in_the_way.at(-1).text).toContain('an answer that no signer has accepted');
  await share(author, ci);
  const failed = await review(ci, shell('exit 1'));
  expect([kinds(failed)[0], failed.next.action]).toEqual(['too-few-votes', 'review']);
  await share(ci, author);
  expect((await gate(author)).next).toMatchObject({ who: 'person', text: expect.stringContaining('for a signer') });
  expect((await review(ci, saying('F1', 'withdrawn'))).gate_open).toBe(true);
});

test('a fix is called proven only if a signer made the run', async () => {
  const { ci, author } = signingTeam();
  const proveFix = async (repo, branch) => {
    repo.git('checkout', '-qb', branch);
    repo.commit({ 'm.js': BUGGY });
    await repo.gainsay('review', ...model(repo, 'finder', changes(SUB_ADDS)).flags);
    repo.commit({ 'm.js': FIXED, 'test/sub.js': SCRIPT });
    const { findings } = await repo.json('prove', branch, 'F1', '--check', 'node test/sub.js');
    return describeProof(findings[0]);
  };
  expect(await proveFix(author, 'theirs')).toMatch(/^Claimed, in a run that no signer made/);
  expect(await proveFix(ci, 'ours')).toMatch(/^Proven/);
});

test("a signer's round does not take over an unsigned round's plan, and says so", async () => {
  const { ci, author, critic, share } = signingTeam();
  for (const repo of [author, ci]) {
    repo.git('checkout', '-qb', 'export');
    repo.write('export.js', 'exports.rows = [];\n');
  }
  expect((await author.json('review', '--against', 'plan.md', ...critic.flags)).against).not.toBeNull();
  await share(author, ci);
  expect(await ci.json('review', ...critic.flags)).toMatchObject({
    against: null,
    warnings: [expect.stringMatching(/held to plan\.md, and this one is not\. Give --against/)],
  });
});
