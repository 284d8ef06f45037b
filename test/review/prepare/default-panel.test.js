// The CLIs here are stand-ins. test/real-agents has the real Gemini CLI with a free key.
import { expect, test } from 'vitest';
import { approve } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const PLAN = '# Plan\n\n1. Write the rows to a file, and check them with `npm test`.\n';
const APPROVAL = JSON.stringify({ type: 'result', result: JSON.stringify(approve()) });
const geminiError = (code, message) => JSON.stringify({ error: { code, message } });
const NO_QUOTA = geminiError(429, 'Quota exceeded for metric: free_tier_requests, limit: 0');

/** A signed-in Claude Code that approves, and a Gemini CLI that prints `failure`. */
function setUp({ failure = NO_QUOTA, personal = false, policy = {} } = {}) {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': JSON.stringify({ feedback: 'off', policy }) });
  const install = (name, code) =>
    repo.write(`${repo.bin}/${name}`, `#!/bin/sh\n[ "$1" = --version ] && exit\n${code}\n`, { mode: 0o755 });
  install('claude', `case "$*" in *auth*) echo '{"loggedIn":true}';; *) printf '%s\\n' '${APPROVAL}';; esac`);
  install('gemini', `: > '${repo.path('../called')}'; echo '${failure}'; exit 1`);
  const user = repo.at(repo.home);
  if (personal) {
    user.write('.gemini/settings.json', '{"security":{"auth":{"selectedType":"oauth-personal"}}}');
    user.write('.gemini/oauth_creds.json', '{}');
  } else repo.env.GEMINI_API_KEY = 'made-up';
  return { repo, user, review: (...flags) => repo.json('review', 'plan.md', ...flags) };
}

test('a CLI that cannot work is left out, with the reason and the cure', async () => {
  const { repo, review } = setUp({ personal: true });
  expect(await review()).toMatchObject({
    code: 0,
    reviews: [{ reviewer: 'lint' }, { reviewer: 'claude' }],
    warnings: [expect.stringMatching(/^gemini is left out.*personal Google account.*GEMINI_API_KEY/)],
  });
  expect(repo.exists('../called')).toBe(false);
});

test('one that turns out to have no quota does not hold up the quorum', async () => {
  const { repo, review } = setUp();
  const { outcome, reviews } = await review();
  expect([outcome, reviews.at(-1).error]).toEqual(['approved', expect.stringMatching(/no quota.*billing/)]);
  expect((await repo.json('gate', 'plan.md')).code).toBe(0);
});

test('the same holds for the panel that init wrote, until the user edits it', async () => {
  const { repo, user, review } = setUp();
  await repo.json('init', '--yes');
  expect((await review()).outcome).toBe('approved');
  const file = '.config/gainsay/config.yaml';
  user.write(file, `timeout: 60\n${user.read(file)}`);
  expect((await review()).outcome).toBe('inconclusive');
});

test.each([
  ['the user named the panel', {}, ['--reviewer', 'claude', '--reviewer', 'gemini']],
  ['policy sets the quorum', { policy: { quorum: 2 } }, []],
  ['the failure may be due to the subject', { failure: geminiError(400, 'Invalid argument') }, []],
])('the quorum stays if %s', async (_, options, flags) => {
  expect((await setUp(options).review(...flags)).outcome).toBe('inconclusive');
});

test('with no model available, nothing is approved', async () => {
  const { repo, review } = setUp();
  repo.write(`${repo.bin}/claude`, '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  expect(await review()).toMatchObject({ outcome: 'inconclusive', reason: expect.stringContaining('0 of 1') });
});
