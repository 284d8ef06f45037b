import { describe, expect, test } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';
import { CODE, dismissed, FILES, judged } from '../../workflows/receive/answers.js';

const CHOICE = finding('May card numbers be exported?', { severity: 'minor', needs_person: true });
const saying = (id, status) => approve({ earlier: [{ id, status, why: 'As it now reads.' }] });
const kinds = ({ in_the_way }) => in_the_way.map(({ kind }) => kind);

function planned(policy = '') {
  const repo = repository({
    'plan.md': PLAN,
    'gainsay.yaml': `feedback: off\npolicy:\n  max_rounds: 9\n  ${policy}\n`,
  });
  const critic = model(repo, 'critic', approve());
  return {
    repo,
    review: (reply, ...flags) => repo.json('review', 'plan.md', ...critic.will(reply).flags, ...flags),
    gate: (file = 'plan.md') => repo.json('gate', file),
    edit: () => repo.write('plan.md', `${repo.read('plan.md')}\nOne more step.\n`),
    lastPacket: () => critic.calls().at(-1),
  };
}

/** The plan after a first round that raised this finding. */
const rejectedFor = remembered(async (raised) => {
  const plan = planned();
  await plan.review(changes(raised));
  return plan;
});

describe('an open finding', () => {
  test('is in the way though the reviewer who holds to it approves, and every face says the same', async () => {
    const { repo, review, gate, edit } = await rejectedFor(SHARED_FILE);
    edit();
    const result = await review(saying('F1', 'stands'));
    expect(result).toMatchObject({ outcome: 'changes', next: { who: 'author', action: 'respond', finding: 'F1' } });
    expect(result.in_the_way).toEqual([
      { kind: 'open', case: 'plan', finding: 'F1', text: expect.stringContaining(SHARED_FILE.title) },
    ]);
    for (const face of [await gate(), await repo.json('status', 'plan')])
      expect([face.in_the_way, face.next]).toEqual([result.in_the_way, result.next]);
  });

  test('follows the file to a new case, whose reviewers are told and can hold to it', async () => {
    const { repo, review, gate, edit, lastPacket } = await rejectedFor(SHARED_FILE);
    edit();
    expect(await review(approve(), '--new')).toMatchObject({ case: 'plan-2', outcome: 'inconclusive' });
    expect(lastPacket()).toContain(`plan/F1 (major): ${SHARED_FILE.title}`);
    await repo.gainsay('respond', 'plan', 'F1', '--rebutted', 'One export runs at a time');
    expect(await review(saying('plan/F1', 'stands'), '--case', 'plan-2')).toMatchObject({
      outcome: 'changes',
      findings: [{ title: SHARED_FILE.title }],
    });
    expect((await gate()).open).toBe(false);
  });

  test('is not escaped by having an edited copy approved, and copying it back', async () => {
    const { repo, review, gate } = await rejectedFor(SHARED_FILE);
    repo.write('copy.md', `${PLAN}\nAn edit.\n`);
    await repo.gainsay('review', 'copy.md', ...model(repo, 'yes', approve()).flags);
    repo.write('plan.md', repo.read('copy.md'));
    expect(kinds(await gate())).toEqual(['open']);
    expect((await review(saying('F1', 'fixed'))).gate_open).toBe(true);
  });

  test('of earlier work on a branch is not in the way of the next', async () => {
    const { repo } = planned();
    const critic = model(repo, 'critic', changes(finding('Wrong sum')), approve());
    repo.write('a.js', 'exports.a = 1;\n');
    await repo.gainsay('review', ...critic.flags);
    repo.commit();
    repo.write('b.js', 'exports.b = 1;\n');
    expect(await repo.json('review', ...critic.flags)).toMatchObject({ case: 'main-2', gate_open: true });
  });

  test('of a later revision leaves the approved one approved', async () => {
    const { repo, review, gate, edit } = planned();
    await review(approve());
    edit();
    await review(changes(SHARED_FILE));
    repo.write('plan.md', PLAN);
    expect((await gate()).open).toBe(true);
  });

  test.each([
    ['blocker', changes(SHARED_FILE), true],
    ['blocker', changes(LOST_DATA), false],
    ['major', approve({ findings: [finding('A typo', { severity: 'minor' })] }), true],
    ['Minor', approve({ findings: [finding('A typo', { severity: 'minor' })] }), false],
  ])('blocks from block_on: %s upwards', async (severity, reply, opens) => {
    expect(await planned(`block_on: ${severity}`).review(reply)).toMatchObject({
      gate_open: opens,
      code: opens ? 0 : 1,
    });
  });

  test('closes the gate under a stricter policy than the round had', async () => {
    const { repo, review, gate } = planned('block_on: blocker');
    await review(changes(SHARED_FILE));
    repo.write('gainsay.yaml', '');
    expect(await gate()).toMatchObject({ state: 'blocked', in_the_way: [{ kind: 'open' }] });
  });
});

test('a request for changes that lists only minor findings is one major finding', async () => {
  const { repo, review, edit } = planned();
  const { findings } = await review(changes(finding('A typo', { severity: 'minor' })));
  expect(findings).toMatchObject([
    { id: 'F2', severity: 'major', title: 'critic asks for changes' },
    { title: 'A typo' },
  ]);
  edit();
  expect((await review(approve())).gate_open).toBe(false);
  await repo.gainsay('respond', 'plan', 'F2', '--addressed', 'The typo is mended');
  expect((await review(approve())).gate_open).toBe(true);
});

test.each([
  ['--deferred', []],
  ['--rebutted', ['disputed']],
])('a reviewer approves, and says that a finding answered with %s stands', async (answer, inTheWay) => {
  const { repo, review } = await rejectedFor(SHARED_FILE);
  await repo.gainsay('respond', 'plan', 'F1', answer, 'One export runs at a time');
  expect(kinds(await review(saying('F1', 'stands')))).toEqual(inTheWay);
});

describe('a person’s rejection', () => {
  test('follows the file through edits, case names and copies, and reviewers are shown it', async () => {
    const { repo, review, gate, edit, lastPacket } = planned();
    await repo.gainsay('verdict', 'plan', 'reject', 'plan.md', '--message', 'Step 1 loses data');
    edit();
    const result = await review(approve(), '--case', 'elsewhere');
    expect(result).toMatchObject({ outcome: 'inconclusive', next: { who: 'person', action: 'verdict' } });
    expect(lastPacket()).toContain('A person rejected an earlier revision: Step 1 loses data');
    repo.write('copy.md', repo.read('plan.md'));
    for (const file of ['plan.md', 'copy.md']) expect(kinds(await gate(file))).toEqual(['rejected-by-person']);

    await repo.gainsay('verdict', 'elsewhere', 'approve');
    edit();
    expect((await review(approve())).gate_open).toBe(true);
    expect(lastPacket()).not.toContain('loses data');
    repo.write('plan.md', PLAN);
    expect((await gate()).state).toBe('rejected');
  });

  test('follows a branch to other files, and is kept from a blind reviewer', async () => {
    const { repo } = planned();
    const critic = model(repo, 'critic', approve());
    repo.git('checkout', '-qb', 'feat');
    repo.write('a.js', 'exports.a = 1;\n');
    await repo.gainsay('verdict', 'feat', 'reject', '--base', 'main', '--message', 'We do not want this');
    repo.git('clean', '-fq');
    repo.write('b.js', 'exports.a = 1;\n');
    expect(kinds(await repo.json('review', '--blind', ...critic.flags))).toEqual(['rejected-by-person']);
    expect(critic.calls()[0]).not.toContain('do not want');
  });
});

describe('a finding that needs a person', () => {
  test('waits for their decision at any severity, which the next round checks', async () => {
    const { repo, review, gate, edit, lastPacket } = await rejectedFor(CHOICE);
    await repo.gainsay('respond', 'plan', 'F1', '--rebutted', 'The risk is acceptable');
    edit();
    expect((await review(saying('F1', 'withdrawn'))).next).toMatchObject({
      who: 'person',
      command: 'gainsay decide plan F1 "Your decision"',
    });

    expect((await repo.json('decide', 'plan', 'F1', 'Last four digits only')).finding.state).toBe('decided');
    expect(kinds(await gate())).toEqual(['answered']);
    expect(kinds(await review(saying('F1', 'stands')))).toEqual(['open']);
    expect(lastPacket()).toContain("A person's decision: Last four digits only");
    edit();
    expect((await review(saying('F1', 'fixed'))).gate_open).toBe(true);
  });

  test('ends with an edit that removes the choice, and not with a claim of one', async () => {
    const { repo, review, edit } = await rejectedFor(CHOICE);
    await repo.gainsay('respond', 'plan', 'F1', '--addressed', 'Cards are no longer exported');
    expect(kinds(await review(saying('F1', 'fixed')))).toEqual(['needs-person']);
    edit();
    expect((await review(saying('F1', 'fixed'))).gate_open).toBe(true);
  });

  test('is decided by an override, for later revisions too', async () => {
    const { repo, review, edit, lastPacket } = await rejectedFor(CHOICE);
    await repo.gainsay('verdict', 'plan', 'override', '--message', 'Legal has agreed');
    edit();
    expect((await review(approve())).gate_open).toBe(true);
    expect(lastPacket()).toContain('Legal has agreed');
  });
});

test.each(['CLAUDECODE', 'CODEX_SANDBOX', 'GEMINI_CLI'])('with %s set, only a rejection is recorded', async (name) => {
  const { repo } = await rejectedFor(CHOICE);
  const asAgent = (...args) => repo.run([...args, '--json'], { env: { [name]: '1' } });
  for (const act of [
    ['verdict', 'plan', 'approve'],
    ['verdict', 'plan', 'override', '--message', 'Fine'],
    ['decide', 'plan', 'F1', 'Yes'],
  ]) {
    expect(await asAgent(...act)).toMatchObject({ code: 2, json: { error: { code: 'needs-person' } } });
  }
  expect((await asAgent('verdict', 'plan', 'reject', '--message', 'No')).code).toBe(0);
  expect(await repo.json('status', 'plan')).toMatchObject({ findings: [{ state: 'open' }], verdicts: { length: 2 } });
});

test.each([
  [['plan', 'F1', ' '], 'empty-answer'],
  [['plan', 'F9', 'Yes'], 'unknown-finding'],
  [['other', 'F1', 'Yes'], 'unknown-case'],
])('decide %j is refused', async (args, code) => {
  const { repo } = await rejectedFor(CHOICE);
  expect(await repo.json('decide', ...args)).toMatchObject({ code: 2, error: { code } });
});

test('an open gate names a reference that has changed since', async () => {
  const { repo, review, gate } = planned();
  repo.write('spec.md', '# Spec\n');
  await review(approve(), '--ref', 'spec.md');
  expect((await gate()).changed_references).toEqual([]);
  repo.write('spec.md', '# Another spec\n');
  expect(await gate()).toMatchObject({ open: true, changed_references: ['spec.md'] });
  expect((await repo.gainsay('gate', 'plan.md')).stdout).toContain('has changed since this approval: spec.md');
});

test('an approval cannot take one of its case’s cycle files as its note', async () => {
  const { repo } = planned();
  await repo.gainsay('verdict', 'plan', 'reject', '--message', 'It loses data', '--cycles', 'wp');
  for (const verdict of ['approve', 'override']) {
    const { error } = await repo.json('verdict', 'plan', verdict, '--feedback-file', 'wp/review-cycle-1.md');
    expect(error.code).toBe('own-cycle-file');
  }
});

test('a file that no reviewer could read waits for a person, and an open gate names what was not seen', async () => {
  const { repo } = planned();
  const { flags } = model(repo, 'critic', approve());
  repo.write('a.js', 'exports.a = 1;\n');
  repo.write('logo.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 1]));
  expect((await repo.json('review', ...flags)).gate_open).toBe(true);
  expect((await repo.json('gate')).unseen).toMatchObject([{ path: 'logo.png' }]);

  repo.write('run.ps1', Buffer.from('\uFEFFRemove-Item data', 'utf16le'));
  const result = await repo.json('review', ...flags);
  expect(result).toMatchObject({ code: 3, reason: 'No reviewer saw run.ps1', next: { who: 'person' } });
  expect(kinds(await repo.json('gate'))).toEqual(['unseen-files']);
  await repo.gainsay('verdict', 'main', 'approve');
  expect((await repo.json('gate')).open).toBe(true);
});

test('a serious finding that is received after an approval closes the gate, and the next round is told', async () => {
  const { repo } = planned();
  const critic = model(repo, 'critic', approve());
  repo.git('checkout', '-qb', 'feat');
  repo.commit({ 'a.js': 'exports.a = 1;\n' });
  await repo.gainsay('review', ...critic.flags);
  const results = [{ ruleId: 'sql', level: 'error', message: { text: 'Unescaped query' } }];
  const log = { version: '2.1.0', runs: [{ tool: { driver: { name: 'scan' } }, results }] };
  const received = await repo.json('receive', repo.write('../scan.sarif', JSON.stringify(log)), '--author', 'host');
  expect(await repo.json('gate')).toMatchObject({ state: 'blocked', in_the_way: [{ kind: 'open' }] });

  await repo.gainsay('respond', received.case, 'F1', '--rebutted', 'The query has no input');
  expect(kinds(await repo.json('gate'))).toEqual(['answered']);
  expect((await repo.json('review', ...critic.flags)).gate_open).toBe(true);
  expect(critic.calls().at(-1)).toMatch(/Unescaped query.*The query has no input/s);
});

test.each([
  ['the person', {}, ['answered']],
  ['an agent', { CLAUDECODE: '1' }, ['needs-person']],
])('a workflow’s question about a finding is answered by %s', async (_, env, inTheWay) => {
  const repo = repository({ 'README.md': FILES['README.md'] });
  repo.write('src/cart.js', FILES['src/cart.js']);
  await repo.gainsay('review', ...model(repo, 'critic', changes({ ...CHOICE, ...CODE })).flags);
  const author = model(repo, 'author', judged(dismissed('F1', 'Intentional')));
  const { step } = await repo.json('receive', '--author', author.spec);
  await repo.run(['answer', 'main', '2', '--step', step.id], { env });
  expect(kinds(await repo.json('gate'))).toEqual(inTheWay);
});
