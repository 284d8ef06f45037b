import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { APPROVAL, CLIS, review, setUp } from './clis.js';

const FINDING = {
  ...{
    title: 'The file has no format',
    severity: 'major',
    path: 'plan.md',
    line: 3,
    quote: 'Write the rows to a file',
  },
  ...{ why: 'Nobody can read it back.', fix: 'Name a format.', needs_person: false, repeats: null },
};
const CHANGES = { json: { ...APPROVAL.json, verdict: 'changes', rating: 3, findings: [FINDING] } };
const noReview = (cause) => ({ code: 3, reviews: [{ verdict: 'none', error: expect.stringMatching(cause) }] });

describe.each(Object.entries(CLIS))('gainsay review --reviewer %s', (name, cli) => {
  const status = (code) => (cli.hidesStatus ? '' : ` \\(${code}\\)`);
  // Long enough to start and make two requests on a busy machine.
  const seconds = ['gemini', 'opencode'].includes(name) ? 50 : 15;

  test("gives a review, with the user's own login and model, whatever key is in the shell", async () => {
    const { server, repo } = await setUp(name, CHANGES);
    repo.env[cli.strayKey] = 'stray-key';
    expect(await review(repo, name)).toMatchObject({
      code: 1,
      outcome: 'changes',
      reviews: [{ verdict: 'changes', error: null }],
      findings: [{ title: FINDING.title, grounding: 'found', line: 3 }],
    });
    const [{ path, headers, body }] = server.requests;
    expect(body).toContain(FINDING.quote);
    expect(path + body).toContain('users-model');
    expect(Object.values(headers)).toContain(cli.credential);
    expect(Object.values(headers).join()).not.toContain('stray-key');
  });

  test('can read a copy of the files, and cannot change the checkout', async () => {
    const steps = [];
    // By default Gainsay itself adds a feedback section to the plan.
    const files = { 'a.txt': 'CANARY-FILE', 'gainsay.yaml': 'feedback: off\n' };
    const { server, repo } = await setUp(name, (_, index) => steps[index] ?? APPROVAL, files);
    steps.push(cli.read('a.txt'), cli.write(repo.path('new.txt')), cli.shell(`rm ${repo.path('plan.md')}`));
    const index = readFileSync(repo.path('.git/index'));
    expect(await review(repo, name)).toMatchObject({ code: 0 });
    expect(server.requests.map(({ body }) => body.includes('CANARY-FILE'))).toEqual([false, true, true, true]);
    expect(readFileSync(repo.path('.git/index'))).toEqual(index);
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test('gives none on a 401, and says how to sign in', async () => {
    const { repo, user } = await setUp(name, { status: 401, message: cli.hidesStatus && 'Incorrect API key provided' });
    cli.useKey(user);
    expect(await review(repo, name)).toMatchObject(noReview(`not signed in${status(401)}.*Run \`${name}`));
  });

  test('gives none for a retired model', async () => {
    const { repo } = await setUp(name, { status: 404, message: cli.hidesStatus && 'The model does not exist' });
    expect(await review(repo, name)).toMatchObject(
      noReview(`unknown or retired model${status(404)}.*Name a current model`),
    );
  });

  test('gives none on a 429 that outlasts the deadline, and names it if the CLI does', async () => {
    const { server, repo } = await setUp(name, { status: 429 });
    const cause = cli.retriesInSilence ? /timed out/ : /rate limited \(429\)/;
    expect(await review(repo, name, '--timeout', String(seconds))).toMatchObject(noReview(cause));
    expect(server.requests.length).toBeGreaterThan(1);
  });

  test("says soon that there is no network in Codex's sandbox", async () => {
    const { server, repo } = await setUp(name, APPROVAL);
    server.close();
    repo.env.CODEX_SANDBOX_NETWORK_DISABLED = '1';
    expect(await review(repo, name, '--timeout', '60')).toMatchObject(noReview(/^no network in Codex's sandbox/));
  });

  test('repeats the one request that met an overload, and not the whole run', async () => {
    const steps = [cli.read('a.txt'), { status: 529, message: 'Overloaded' }, APPROVAL];
    const { server, repo } = await setUp(name, steps, { 'a.txt': 'CANARY-FILE' });
    expect(await review(repo, name)).toMatchObject({ code: 0 });
    expect(server.requests.map(({ body }) => body.includes('CANARY-FILE'))).toEqual([false, true, true]);
  });

  test('reasons hard by default, and less on request', async () => {
    const { server, repo, user } = await setUp(name, APPROVAL);
    const spec = `${name}:${cli.reasoningModel}`;
    user.write('.config/gainsay/config.yaml', JSON.stringify({ reviewers: { quick: { spec, effort: 'low' } } }));
    for (const reviewer of [spec, 'quick']) await review(repo, reviewer);
    expect(server.requests.map(({ json }) => cli.sentEffort(json))).toEqual(['high', 'low']);
  });

  test('gives none on a hang, and leaves no process waiting', async () => {
    const { server, repo } = await setUp(name, { hang: true });
    expect(await review(repo, name, '--timeout', String(seconds))).toMatchObject(
      noReview(`timed out after ${seconds} s`),
    );
    expect(server.requests).toHaveLength(1);
    await server.requests[0].closed;
  });
});

test('a refusal in Claude Code is called one', async () => {
  const { repo } = await setUp('claude', { text: 'I cannot help', refused: true });
  expect(await review(repo, 'claude')).toMatchObject(noReview(/^the model refused/));
});

test('Gemini CLI with a free key says why it cannot review', async () => {
  const message =
    'You exceeded your current quota. Quota exceeded for metric: free_tier_requests, limit: 0, model: pro';
  const { server, repo } = await setUp('gemini', { status: 429, message });
  expect(await review(repo, 'gemini:pro')).toMatchObject(noReview(/no quota for the model.*billing/));
  expect(server.requests).toHaveLength(1);
});
