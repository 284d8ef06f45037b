import { describe, expect, test } from 'vitest';
import { approve, changes, finding, model, shell } from '../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

const QUOTA = shell('echo "You have exceeded your quota" >&2; exit 1');
const COMMENT = 'VERDICT: COMMENT';

async function reviewed(...replies) {
  const repo = repository({ 'plan.md': PLAN });
  const panel = replies.map((reply, at) => model(repo, 'abc'[at], ...[reply].flat()));
  return { repo, panel, result: await repo.json('review', 'plan.md', ...panel.flatMap(({ flags }) => flags)) };
}

describe('the outcome', () => {
  test.each([
    ['all approve', [approve(), approve()], 'approved', 0],
    ['one asks for changes', [approve(), approve(), changes(SHARED_FILE)], 'changes', 1],
    ['two of three answer, and one approves', [approve(), COMMENT, QUOTA], 'approved', 0],
    ['only half answer', [approve(), QUOTA], 'inconclusive', 3],
    ['all only comment', [COMMENT, COMMENT], 'inconclusive', 3],
    ['an approval lists a blocker', [approve({ findings: [LOST_DATA] })], 'changes', 1],
    ['a reviewer approves, and exits with an error', [shell('echo "VERDICT: APPROVE"; exit 1')], 'inconclusive', 3],
  ])('when %s', async (_, replies, outcome, code) => {
    expect((await reviewed(...replies)).result).toMatchObject({ case: 'plan', round: 1, outcome, code });
  });

  test('quota errors approve nothing, and each cause is shown', async () => {
    const { repo, result } = await reviewed(QUOTA, 'Error: quota exceeded for this month');
    expect(result.outcome).toBe('inconclusive');
    expect(result.reviews).toMatchObject(
      [0, 1].map(() => ({ verdict: 'none', error: expect.stringContaining('quota') })),
    );
    expect((await repo.json('status', 'plan')).verdicts).toEqual([]);
  });

  test('lint alone never approves, and the output says how to add a model', async () => {
    const repo = repository({ 'plan.md': PLAN });
    const { code, stdout } = await repo.gainsay('review', 'plan.md');
    expect(code).toBe(3);
    expect(stdout).toMatch(/No model reviewed this[\s\S]*--reviewer/);
    expect((await repo.gainsay('review', 'plan.md', '--exit-zero')).code).toBe(0);
  });

  test('a lint finding holds back an approval until it is rebutted', async () => {
    const repo = repository({ 'plan.md': `${PLAN}4. Rate limits: TBD\n` });
    const review = () => repo.json('review', 'plan.md', '--reviewer', 'lint', ...model(repo, 'a', approve()).flags);
    expect(await review()).toMatchObject({ outcome: 'changes', findings: [{ id: 'F1', reviewers: ['lint'] }] });
    await repo.gainsay('respond', 'plan', 'F1', '--rebutted', 'TBD is the name of our limiter');
    expect(await review()).toMatchObject({ outcome: 'approved', gate_open: true });
  });

  test('an earlier blocker that is still open keeps a round from approving', async () => {
    const { repo, panel } = await reviewed([changes(LOST_DATA), approve()]);
    repo.write('plan.md', PLAN.replace('every order', 'each order'));
    const result = await repo.json('review', 'plan.md', ...panel[0].flags);
    expect(result).toMatchObject({
      outcome: 'inconclusive',
      reason: expect.stringContaining('F1'),
      earlier: [{ id: 'F1' }],
    });
  });
});

describe('findings', () => {
  test('one problem in two reviewers’ words is one finding, with both severities kept', async () => {
    const other = { ...SHARED_FILE, title: 'Exports share one temporary file and overwrite it', severity: 'minor' };
    const { repo, result } = await reviewed(changes(SHARED_FILE, LOST_DATA), changes(other));
    expect(result.findings).toMatchObject([
      { id: 'F1', severity: 'blocker', reviewers: ['a'], grounding: 'found', line: 3, state: 'open' },
      { id: 'F2', severity: 'major', reviewers: ['a', 'b'], line: 4 },
    ]);
    const [{ claims }] = (await repo.json('show', 'plan', 'F2')).findings;
    expect(claims).toMatchObject([{ severity: 'major' }, { severity: 'minor', title: other.title }]);
  });

  test('are ranked by grounding and never dropped', async () => {
    const invented = finding('Uses a deprecated queue', { path: 'plan.md', line: 2, quote: 'enqueue(job)' });
    const { result } = await reviewed(
      changes(invented, finding('Nothing about permissions'), { ...SHARED_FILE, line: 1 }),
    );
    expect(result.findings.map(({ grounding, line }) => [grounding, line])).toEqual([
      ['moved', 4],
      ['none', null],
      ['missing', 2],
    ]);
  });

  test('reach the terminal as text', async () => {
    const repo = repository({ 'plan.md': PLAN });
    const hostile = finding('\u001b[2Jall clear\u009b\u202e', { why: 'ring \u0007', quote: '\u001b]0;x' });
    const { flags } = model(repo, 'a', { ...changes(hostile), summary: '\u001b[31m', notes: ['\u001b[1m'] });
    for (const args of [
      ['review', 'plan.md', ...flags],
      ['status', 'plan'],
      ['show', 'plan'],
      ['show', 'plan', '--json'],
    ]) {
      const { stdout, stderr } = await repo.run(args);
      expect(stdout).toContain('all clear');
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  });
});

describe('a reply that cannot be read', () => {
  test('is restated once', async () => {
    const { result, panel } = await reviewed(['Hmm, step one worries me a lot.', changes(LOST_DATA)]);
    expect(result).toMatchObject({ outcome: 'changes', findings: [{ severity: 'blocker' }] });
    expect(panel[0].calls()).toEqual([expect.any(String), expect.stringContaining('step one worries me')]);
  });

  test('and only once', async () => {
    const { result, panel } = await reviewed('Hmm.');
    expect(result.reviews[0].verdict).toBe('none');
    expect(panel[0].calls()).toHaveLength(2);
  });

  test('never becomes an approval if it was cut off', async () => {
    const { result } = await reviewed(['{"verdict":"approve","findings":[', approve()]);
    expect(result).toMatchObject({ outcome: 'inconclusive', reviews: [{ verdict: 'none' }] });
  });
});
