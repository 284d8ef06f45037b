import { describe, expect, test } from 'vitest';
import { approve, model } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { plainFolder, repository } from '../support/sandbox.js';

describe('bad input is one clear message, before any call', () => {
  const files = {
    'plan.md': PLAN,
    'empty.md': ' \n',
    'logo.png': Buffer.from([1, 0, 2]),
    'latin.md': Buffer.from([99, 233]),
    '.env': 'A=1',
    'docs/x': '',
  };

  test.each([
    [['nothing.md'], 'file-not-found', 'nothing.md does not exist'],
    [['empty.md'], 'empty-subject', 'empty.md is empty'],
    [['logo.png'], 'not-text', 'binary'],
    [['latin.md'], 'not-text', 'UTF-8'],
    [['docs'], 'empty-subject', 'folder'],
    [['.env'], 'secret', 'secret'],
    [['plan.md', '--ref', 'nothing.md'], 'file-not-found', 'nothing.md'],
    [[], 'empty-subject', 'Nothing differs from main'],
    [['--staged'], 'empty-subject', 'Nothing is staged'],
    [['--base', 'nowhere'], 'unknown-ref', 'nowhere'],
    [['--commit=--all'], 'unknown-ref', '--all'],
    [['plan.md', '--staged'], 'usage', 'not both'],
    [['plan.md', '--reviewer', 'clod'], 'unknown-reviewer', 'clod'],
    [['plan.md', '--reviewer', 'a=cmd:true'], 'bad-reviewer', '"a"'],
    [['plan.md', '--timeout', 'soon'], 'usage', '--timeout'],
    [['plan.md', '--case', '../x'], 'bad-case-name', '../x'],
    [['plan.md', '--max-tokens', '10'], 'over-ceiling', 'Nothing was sent'],
    [['plan.md', '--frobnicate'], 'usage', '--frobnicate'],
  ])('%j', async (args, code, words) => {
    const repo = repository(files);
    const a = model(repo, 'a', approve());
    const result = await repo.json('review', ...args, ...a.flags);
    expect(result).toMatchObject({ code: 2, error: { code, message: expect.stringContaining(words) } });
    expect([a.wasCalled(), repo.git('for-each-ref', 'refs/gainsay/ledger')]).toEqual([false, '']);
  });

  test('without --json it goes to stderr, with no stack', async () => {
    const { code, stdout, stderr } = await plainFolder().gainsay('review');
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^gainsay: .* is not in a git repository.*\n$/);
  });

  test('a file past the limit', async () => {
    const folder = plainFolder();
    folder.write('big.md', 'x'.repeat(16 * 1024 * 1024 + 1));
    expect((await folder.json('review', 'big.md')).error).toMatchObject({
      code: 'too-large',
      message: expect.stringContaining('16 MiB'),
    });
  });

  test('a change with nothing that reviewers may see', async () => {
    const repo = repository({ 'plan.md': PLAN });
    repo.write('logo.png', Buffer.of(137, 0, 1));
    expect((await repo.json('review')).error.message).toContain('logo.png (binary)');
  });

  test('a ledger that cannot be written points to the MCP server', async () => {
    const repo = repository({ 'plan.md': PLAN });
    repo.write('.git/gainsay', 'in the way');
    const a = model(repo, 'a', approve());
    expect((await repo.json('review', 'plan.md', ...a.flags)).error.message).toContain('MCP');
    expect(a.wasCalled()).toBe(false);
  });
});

describe('configuration', () => {
  const userConfig = (repo, text) => repo.write(`${repo.home}/.config/gainsay/config.yaml`, text);

  test('a repository chooses by name among the user’s reviewers, however the file was saved', async () => {
    const repo = repository({
      'plan.md': PLAN,
      'gainsay.yaml': '\uFEFF# Ours\r\n\r\npanel: [mine]\r\nfeedback: Off\r\npolicy:\r\n',
    });
    userConfig(
      repo,
      `reviewers:\n  mine: ${model(repo, 'a', approve()).command}\n  other: cmd:false\npanel: [other]\n`,
    );
    expect(await repo.json('review', 'plan.md')).toMatchObject({
      reviews: [{ reviewer: 'mine' }],
      outcome: 'approved',
      feedback: [],
    });
  });

  test.each([
    ['panel: ["cmd:touch ran"]', '"panel"'],
    ['panel: ["x=cmd:touch ran"]', '"panel"'],
    ['panel: ["openai:gpt-5"]', '"panel"'],
    ['reviewers: { x: "cmd:touch ran" }\npanel: [x]', '"reviewers" is not accepted from a repository'],
    ['feedback_file: ../outside.md', '"feedback_file"'],
    ['policy: { quorum: many }', '"policy.quorum"'],
    ['Panel: [lint]', '"Panel"'],
    ['panel: [lint', 'not valid YAML'],
    ['- lint', 'the top level'],
  ])('a repository’s %j is refused, naming the file and the key', async (text, words) => {
    const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': text });
    const { code, error } = await repo.json('review', 'plan.md');
    expect([code, error.code]).toEqual([2, 'bad-config']);
    expect(error.message).toContain('gainsay.yaml');
    expect(error.message).toContain(words);
  });

  test('--config is trusted, and a command’s text never reaches the ledger', async () => {
    const repo = repository({ 'plan.md': PLAN });
    repo.write('../own.yaml', `panel: ["cmd:TOKEN=hunter2 echo VERDICT: APPROVE"]`);
    expect((await repo.json('review', 'plan.md', '--config', '../own.yaml')).outcome).toBe('approved');
    expect(repo.git('log', '-p', 'refs/gainsay/ledger')).not.toContain('hunter2');
  });
});
