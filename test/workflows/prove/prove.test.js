import { symlinkSync, truncateSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { review } from '../../../src/review/review.ts';
import { reviewAndProve } from '../../../src/workflows/prove/review-and-prove.ts';
import { configure, connect } from '../../mcp/client.js';
import {
  addStandInSandbox,
  BUGGY,
  FIXED,
  reproduction,
  reviewedDefect,
  SCRIPT,
  SUB_ADDS,
} from '../../support/proof.js';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, shell } from '../../support/reviewers.js';

const SAYS_FIXED = approve({ earlier: [{ id: 'F1', status: 'fixed', why: 'It says so.' }] });
const BROKEN = reproduction(SCRIPT.replace('../m.js', '../absent.js'));
const TWO_FINDINGS = [SUB_ADDS, finding('The exports have no names')];
const onLinux = test.runIf(process.platform === 'linux');

const reproducedDefect = remembered(async () => {
  const defect = await reviewedDefect();
  return { ...defect, result: await defect.prove(reproduction()) };
});

/** A host has done the `first` task, and has been handed the `second`. */
const oneOfTwoReproduced = remembered(async () => {
  const { repo } = await reviewedDefect({ findings: TWO_FINDINGS });
  const first = await repo.json('prove');
  const { json: second } = await repo.run(['submit', 'feat', '-', '--step', first.step.id, '--json'], {
    input: JSON.stringify(reproduction()),
  });
  return { repo, first, second };
});

describe('a reproduction', () => {
  test('fails on the reviewed code, passes with the fix, and can be kept', async () => {
    const { repo, author, result } = await reproducedDefect();
    const seen = {
      command: 'node test/sub.js',
      files: ['test/sub.js'],
      failing_lines: 'wrong difference: 4',
      base: 'new-code',
    };
    expect(result).toMatchObject({
      code: 1,
      findings: [{ id: 'F1', state: 'open', proof: 'reproduced', reproduction: seen }],
      next: { action: 'prove', command: 'gainsay prove feat F1' },
    });
    expect(repo.git('status', '--porcelain')).toBe('');
    expect((await repo.gainsay('show', 'feat', 'F1')).stdout).toContain('$ node test/sub.js\n  │ wrong difference: 4');

    repo.write('m.js', FIXED);
    expect(await repo.json('prove', 'F1', '--keep')).toMatchObject({
      code: 0,
      findings: [{ state: 'addressed', proof: 'proven' }],
      kept: ['test/sub.js'],
      next: { action: 'review' },
    });
    expect([repo.read('test/sub.js'), repo.git('diff', '--cached'), author.calls().length]).toEqual([SCRIPT, '', 1]);

    repo.write('test/sub.js', 'mine');
    expect((await repo.json('prove', '--keep')).warnings).toEqual([expect.stringContaining('exists, and differs')]);
    expect(repo.read('test/sub.js')).toBe('mine');
  });

  test('gets three tries, each shown what came of the last, and then changes nothing', async () => {
    const { author, prove } = await reviewedDefect();
    expect(await prove(BROKEN)).toMatchObject({
      code: 1,
      findings: [{ state: 'open', proof: 'unproven', proof_note: expect.stringContaining('control must pass') }],
    });
    expect(author.calls().map((call) => call.includes("Cannot find module '../absent.js'"))).toEqual([
      false,
      true,
      true,
    ]);
    expect((await prove(BROKEN, reproduction())).findings[0].proof).toBe('reproduced');
  });

  test('can be written after the fix, from the code as it was reviewed', async () => {
    const { repo, author, prove } = await reviewedDefect();
    repo.write('m.js', FIXED);
    const result = await prove(
      shell(`cat m.js > ${repo.base}/seen; cat ${repo.write('../result', JSON.stringify(reproduction()))}`),
    );
    expect(result).toMatchObject({ code: 0, findings: [{ state: 'addressed', proof: 'proven' }] });
    expect(repo.read('../seen') + author.calls()[0]).toContain(BUGGY.trim());
  });

  test('is asked for only once if the author says that no run can show it', async () => {
    const { author, prove } = await reviewedDefect();
    const { findings } = await prove(
      reproduction('', { files: [], control: null, command: '', cannot: 'Windows only' }),
    );
    expect([findings[0].state, findings[0].proof_note, author.calls().length]).toEqual([
      'open',
      expect.stringContaining('Windows only'),
      1,
    ]);
  });

  test('writes no file outside its copy, and may not replace the file at fault', async () => {
    const { repo, prove, critic } = await reviewedDefect();
    symlinkSync(repo.home, repo.path('out'));
    await repo.gainsay('review', ...critic.flags);
    const withFile = (path) => reproduction(SCRIPT, { files: [...reproduction().files, { path, text: BUGGY }] });
    const { findings } = await prove(withFile(`${repo.home}/left`), withFile('out/left'), withFile('./m.js'));
    expect([findings[0].proof_note, repo.exists(`${repo.home}/left`)]).toEqual([
      expect.stringContaining('replaces m.js'),
      false,
    ]);
  });

  test('has copies of ignored packages, one build for each side, and tracked files of its own to edit', async () => {
    const findings = [SUB_ADDS, finding('Negative results are never checked', { path: 'm.js', line: 1 })];
    const { repo, prove } = await reviewedDefect({ files: { '.gitignore': 'node_modules\n.env\nhuge\n' }, findings });
    repo.write('node_modules/dep/index.js', '');
    repo.write('.env', 'A=1');
    truncateSync(repo.write('huge/file', ''), 3 * 1024 ** 3);
    const script = `const fs = require('fs'); require('dep');
if (fs.existsSync('.env') || !fs.existsSync('built')) process.exit(3);
${SCRIPT.replace('{ console', "{ fs.writeFileSync('m.js', ''); fs.writeFileSync('node_modules/dep/index.js', 'edited'); console")}`;
    const result = await prove(reproduction(script, { setup: `touch built; echo >> ${repo.base}/builds` }));
    expect(result.findings.map(({ proof }) => proof)).toEqual(['reproduced', 'reproduced']);
    expect([repo.read('../builds'), repo.read('m.js'), repo.read('node_modules/dep/index.js')]).toEqual([
      '\n\n',
      BUGGY,
      '',
    ]);
    expect(result.warnings).toEqual([expect.stringContaining('Runs go without huge/')]);
  });

  test('that passes on the very code on which it failed proves nothing', async () => {
    const { repo, prove } = await reviewedDefect();
    await prove(reproduction(`if (require('fs').existsSync('${repo.base}/lucky')) process.exit(0);\n${SCRIPT}`));
    repo.write('../lucky', '');
    expect(await repo.json('prove')).toMatchObject({
      code: 1,
      findings: [{ proof: 'reproduced', proof_note: expect.stringContaining('not steady') }],
    });
  });

  test('is written for the most serious findings first, and a failed call repeats no other', async () => {
    const findings = [finding('Slow loop', { severity: 'minor' }), SUB_ADDS, finding('Why?', { severity: 'question' })];
    const { repo, author } = await reviewedDefect({ findings });
    author.will(BROKEN, shell('exit 1'));
    const args = ['prove', '--limit', '1', '--author', author.spec];
    expect((await repo.json(...args)).error.code).toBe('author-failed');
    const made = author.calls().length;
    author.will(reproduction());
    expect((await repo.json(...args)).findings.map(({ proof }) => proof)).toEqual([
      'reproduced',
      'unproven',
      'unproven',
    ]);
    expect(author.calls().slice(made)).toEqual([expect.stringContaining('your last try')]);
  });
});

describe('a later round', () => {
  test('reruns it: words close nothing, a fix does, and so does an override', async () => {
    const { repo, critic } = await reproducedDefect();
    repo.write('m.js', `${BUGGY}// fixed\n`);
    await repo.gainsay('respond', 'feat', 'F1', '--rebutted', 'It is fine');
    const review = () => repo.json('review', '--another-round', ...critic.will(SAYS_FIXED).flags);
    expect(await review()).toMatchObject({
      code: 1,
      outcome: 'changes',
      earlier: [{ id: 'F1', state: 'open' }],
      in_the_way: [{ kind: 'reproduction-fails' }],
    });
    await repo.gainsay('decide', 'feat', 'F1', 'Leave it');
    expect((await repo.json('verdict', 'feat', 'approve')).warnings).toEqual([expect.stringContaining('stays closed')]);
    expect((await repo.json('gate')).open).toBe(false);

    repo.write('m.js', FIXED);
    expect(await review()).toMatchObject({ code: 0, gate_open: true, proven: [{ id: 'F1', state: 'addressed' }] });

    repo.write('m.js', `${BUGGY}// back again\n`);
    expect(await review()).toMatchObject({ code: 1, gate_open: false });
    await repo.gainsay('verdict', 'feat', 'override', '--message', 'Known, and accepted');
    expect((await repo.json('gate')).open).toBe(true);
  });

  test('does not run one that came by sync, and prove does', async () => {
    const { repo, critic, prove } = await reviewedDefect();
    await prove(reproduction(`require('fs').writeFileSync('${repo.base}/ran', '');\n${SCRIPT}`));
    repo.git('clone', '-q', '--bare', '.', '../remote.git');
    repo.git('remote', 'add', 'origin', repo.path('../remote.git'));
    await repo.gainsay('sync');
    repo.git('clone', '-q', '-b', 'main', '../remote.git', '../other');
    const other = repo.at('../other');
    other.git('checkout', '-q', 'feat');
    other.git('remote', 'set-head', 'origin', 'main');
    await other.gainsay('sync');
    other.write('m.js', FIXED);
    repo.write('../ran', 'no');
    const review = () => other.json('review', '--prove', ...critic.will(SAYS_FIXED).flags);
    expect(await review()).toMatchObject({ code: 1, warnings: [expect.stringContaining('another clone')] });
    expect(repo.read('../ran')).toBe('no');
    expect((await other.json('prove')).findings[0].proof).toBe('proven');
    expect((await review()).gate_open).toBe(true);
  });

  test('with "prove: true" hands the task to the host', async () => {
    const { repo, critic } = await reviewedDefect();
    repo.write('../home/.config/gainsay/config.yaml', 'prove: true\n');
    expect((await repo.json('review', '--no-prove', ...critic.flags)).code).toBe(1);
    const { code, proving } = await repo.json('review', ...critic.flags);
    expect([code, proving.continue_with]).toEqual([4, 'gainsay submit feat - --step reproduce-1']);
    const { stdout } = await repo.run(['submit', 'feat', '-', '--step', proving.step.id], {
      input: JSON.stringify(reproduction()),
    });
    expect(stdout).toContain('$ node test/sub.js\n    │ wrong difference: 4');
    expect(await repo.json('review', ...critic.flags)).toMatchObject({
      code: 1,
      calls: 0,
      findings: [{ proof: 'reproduced' }],
    });
  });

  test('with --prove shows its new findings failing', async () => {
    const { repo, critic, author } = await reviewedDefect();
    const result = await repo.json(
      'review',
      '--prove',
      '--author',
      author.spec,
      ...critic.will(changes(SUB_ADDS)).flags,
    );
    expect(result).toMatchObject({
      code: 1,
      findings: [{ proof: 'reproduced' }],
      in_the_way: [{ kind: 'reproduction-fails' }],
    });
  });
});

describe('with no sandbox', () => {
  onLinux.each([
    ['none is installed', null, 'apt install bubblewrap'],
    ['it confines nothing', (repo) => addStandInSandbox(repo, { passesTrial: false }), 'does not work here'],
  ])('nothing runs and no model is called, when %s', async (_, sandbox, words) => {
    const { repo, author, prove } = await reviewedDefect({ sandbox });
    expect((await prove(reproduction())).error).toMatchObject({
      code: 'no-sandbox',
      message: expect.stringContaining(words),
    });
    expect(author.wasCalled()).toBe(false);
    expect((await repo.json('doctor')).checks).toContainEqual(
      expect.objectContaining({ kind: 'sandbox', state: 'absent', cure: expect.stringContaining(words) }),
    );
  });

  onLinux('a person at a terminal is shown the reproduction, and it runs only on their yes', async () => {
    const { prove } = await import('../../../src/workflows/prove/command.ts');
    const { repo, author } = await reviewedDefect({ sandbox: null });
    author.will(reproduction(`require('fs').writeFileSync('${repo.base}/ran', '');\n${SCRIPT}`));
    const asked = [];
    const answering = (words, more = {}) => {
      const person = { via: 'terminal', ask: async (question) => asked.push(question) && words };
      return prove({ cwd: repo.dir, env: { ...repo.env, ...more }, author: author.spec, person });
    };
    await expect(answering('yes', { CLAUDECODE: '1' })).rejects.toMatchObject({ code: 'no-sandbox' });
    expect([(await answering('no')).findings[0].proof, repo.exists('../ran')]).toEqual(['unproven', false]);
    expect((await answering('yes')).findings[0].proof).toBe('reproduced');
    expect(asked).toEqual([expect.stringContaining(SCRIPT), expect.stringContaining('node test/sub.js control')]);
  });
});

test('--check proves a fix only with a test that fails without it for a reason of its own', async () => {
  const { repo } = await reviewedDefect({ sandbox: null });
  const check = async (command, ...more) =>
    (await repo.json('prove', 'feat', 'F1', '--check', command, ...more)).findings[0];
  const note = async (...args) => (await check(...args)).proof_note;
  repo.write('test/sub.js', SCRIPT);
  expect(await note('node test/sub.js')).toMatch(/does not pass on the code as it is now/);
  expect(await note('node test/sub.js control')).toMatch(/Nothing but tests/);

  repo.write('m.js', FIXED);
  repo.write('helper.js', '');
  repo.write('test/loads.js', "require('../helper.js');");
  repo.write('own-script.js', '');
  expect(await note('node test/sub.js control')).toMatch(/passes without the fix too/);
  expect(await note('node own-script.js')).toMatch(/passes without the fix too/);
  expect(await note('node test/loads.js')).toMatch(/cannot load/);
  expect(await note('node test/sub.js', '--failure', 'another text')).toMatch(/does not print/);
  expect(await check('node test/sub.js')).toMatchObject({
    state: 'addressed',
    proof: 'proven',
    reproduction: { failing_lines: 'wrong difference: 4' },
  });
  expect((await repo.json('prove', '--check', 'true')).error.code).toBe('usage');
});

test('a host reads the instructions once, however many findings there are', async () => {
  const { first, second } = await oneOfTwoReproduced();
  expect(first.step.text).toContain('Write the smallest test');
  expect(second.step).toMatchObject({ same_as: first.step.id, text: expect.stringContaining('no names') });
  expect(second.step.text).not.toContain('Write the smallest test');
});

test('over MCP the agent writes the reproduction, and can name no command of its own as a check', async () => {
  const { repo } = await reviewedDefect();
  configure(repo, {});
  const server = await connect(repo);
  expect((await server.call('prove', { findings: ['F1'], check: 'touch x' })).text).toContain('not a check');
  expect((await server.call('prove', {})).text).toContain('Reproducing F1');
  const { text } = await server.call('submit', { case: 'feat', step: 'reproduce-1', result: reproduction() });
  expect(text).toMatch(
    /\$ node test\/sub.js\nwrong difference: 4.*Call `prove` with \{"case":"feat","findings":\["F1"\]\}/s,
  );
});

test('a host that leaves after one reproduction loses nothing', async () => {
  const { repo } = await oneOfTwoReproduced();
  repo.write('m.js', FIXED);
  expect(await repo.json('prove', 'F1', '--keep')).toMatchObject({
    findings: [{ proof: 'proven' }],
    kept: ['test/sub.js'],
  });
});

test('proving a fix calls no model for a finding that was tried in vain, and answering then leads to a review', async () => {
  const { repo, author, prove } = await reviewedDefect({ findings: TWO_FINDINGS });
  await repo.json('prove', 'F2', '--author', author.will(reproduction('', { cannot: 'A matter of taste' })).spec);
  await repo.json('prove', 'F1', '--author', author.will(reproduction()).spec);
  const made = author.calls().length;
  repo.write('m.js', FIXED);
  expect((await prove(BROKEN)).findings.map(({ proof }) => proof)).toEqual(['proven', 'unproven']);
  expect(author.calls()).toHaveLength(made);

  expect((await repo.json('respond', 'feat', 'F2', '--rebutted', 'They have')).next.action).toBe('review');
  expect((await repo.json('status', 'feat')).next.action).toBe('review');
});

test('the author is shown no plan and no settings file as a test', async () => {
  const files = { 'specs/sub/plan.md': '# Plan\n', 'test/.eslintrc.yml': 'env: {}\n', 'test/add.js': '' };
  const { repo } = await reviewedDefect({ files });
  expect((await repo.json('prove')).step.text).toContain('the nearest tests>>>\ntest/add.js\n<<<END');
});

test.each(['cart/index.js', 'cart/__init__.py'])(
  'the tests of %s are found by the name of its folder',
  async (path) => {
    const files = { [path]: '', 'test/basket.js': '', 'test/index.js': '', 'test/with_cart.js': '' };
    const { repo } = await reviewedDefect({ files, findings: [finding('The cart is empty', { path })] });
    expect((await repo.json('prove')).step.text).toContain('the nearest tests>>>\ntest/with_cart.js\ntest/basket.js\n');
  },
);

test('a pass that no signer saw is not counted as proven', async () => {
  const files = { 'gainsay.yaml': 'policy:\n  signers: signers\n', signers: '' };
  const { repo, prove } = await reviewedDefect({ files });
  await prove(reproduction());
  repo.write('m.js', FIXED);
  const printed = (await repo.gainsay('prove')).stdout;
  const { text } = (await repo.json('prove')).step;
  expect(printed).toContain('1 proof not signed  case feat');
  expect(text).toMatch(/^\*\*Proof: 1 proof not signed\*\*\n\n\*\*F1\*\* \(major, proof not signed\)/);
});

test('a review that proves nothing starts no git process to learn that', async () => {
  const { repo, critic } = await reviewedDefect();
  const countGit = async (name, run) => {
    await run({ cwd: repo.dir, env: { ...repo.env, GIT_TRACE: repo.path(`../${name}`) }, reviewers: [critic.spec] });
    return repo.read(`../${name}`).match(/trace: built-in: git /g).length;
  };
  expect(await countGit('both', reviewAndProve)).toBe(await countGit('round', review));
});

test('a run that was left for a round, or started in another clone, is not the next step', async () => {
  const { repo, critic } = await reviewedDefect();
  const read = async (where) => {
    const { unfinished_run, next } = await where.json('status', 'feat');
    return [unfinished_run, next.action];
  };
  await repo.json('prove');
  expect(await read(repo)).toEqual(['prove', 'resume']);
  repo.git('clone', '-q', '--bare', '.', '../remote.git');
  repo.git('remote', 'add', 'origin', repo.path('../remote.git'));
  await repo.gainsay('sync');
  repo.git('clone', '-q', '../remote.git', '../other');
  expect(await read(repo.at('../other'))).toEqual(['prove', 'respond']);
  await repo.gainsay('review', '--fresh', ...critic.flags);
  expect(await read(repo)).toEqual([null, 'respond']);
});
