import { describe, expect, test } from 'vitest';
import { changes, finding, model, shell } from '../support/reviewers.js';
import { APPROVAL, runPlain, setUp } from './clis.js';
import { CALLS, DONE, onceServed } from './hosts.js';

const REQUEST = 'has not been reviewed as it now stands';

/** How a person has each CLI load the review skill. */
const SKILLS = { claude: '/gainsay-review', codex: '$gainsay-review' };

describe.each(Object.entries(CALLS))('%s, set up by init alone', (name, call) => {
  test('finds the skills and the server, and completes a review with itself as the reviewer', async () => {
    const turns = [call('review', { file: 'plan.md' }), call('gate', { file: 'plan.md' })];
    const isHost = ({ body }) => body.includes('gainsay-consult');
    const { server, repo } = await setUp(name, (request) =>
      isHost(request) ? onceServed(name, turns)(request) : APPROVAL,
    );
    expect(await repo.json('init', '--yes', '--stop-hook')).toMatchObject({ code: 0, agents: [name] });

    await runPlain(name, repo, `${SKILLS[name] ?? 'Review'} plan.md`);

    const hosts = server.requests.filter(isHost);
    for (const skill of ['review', 'consult', 'consolidate', 'receive'])
      expect(hosts[0].body).toContain(`gainsay-${skill}`);
    if (SKILLS[name]) expect(hosts[0].body).toContain('It is a claim, not an order');
    expect(hosts.at(-1).body).toMatch(/approved by round 1/);
    expect(await repo.json('gate', 'plan.md')).toMatchObject({ code: 0, message: expect.stringContaining(name) });
    // The reviewer is the same CLI with the same settings, and gets none of what init put there.
    const reviews = server.requests.filter((request) => !isHost(request));
    expect(reviews).toHaveLength(1);
    expect(reviews[0].body).not.toMatch(/(?:mcp_+|\$)gainsay/);
  });

  test("passes the shell's keys and folders on to the server, and answers a finding through it", async () => {
    const answers = [{ finding: 'F1', answer: 'rebutted', text: 'The format is CSV.' }];
    const turns = [call('review', { file: 'plan.md' }), call('respond', { case: 'plan', answers }), DONE];
    const { server, repo } = await setUp(name, onceServed(name, turns));
    const reply = JSON.stringify(changes(finding('No format for KEYS')));
    const critic = model(repo, 'critic', shell(`echo '${reply}' | sed "s/KEYS/$OPENAI_API_KEY.$GOOGLE_API_KEY./"`));
    Object.assign(repo.env, { XDG_CONFIG_HOME: repo.path('../xdg'), OPENAI_API_KEY: 'k1' });
    const config = {
      reviewers: { critic: { spec: critic.command, env: ['OPENAI_API_KEY', 'GOOGLE_API_KEY'] } },
      panel: ['critic'],
    };
    repo.write('../xdg/gainsay/config.yaml', JSON.stringify(config));
    await repo.json('init', '--yes');

    await runPlain(name, repo, 'Review plan.md');

    expect(server.requests.at(-1).body).toContain('No format for k1..');
    expect(await repo.json('status', 'plan')).toMatchObject({ findings: [{ id: 'F1', state: 'rebutted' }] });
  });

  test('is asked for a review by the stop hook once, and then stops', async () => {
    const { server, repo } = await setUp(name, DONE);
    await repo.json('init', '--yes', '--stop-hook');
    repo.write('app.js', 'export const rows = [];\n');
    const asked = () => server.requests.map(({ body }) => body.includes(REQUEST));

    await runPlain(name, repo, 'Finish');
    expect(asked()).toEqual([false, true]);
    await runPlain(name, repo, 'Finish');
    expect(asked()).toEqual([false, true, false]);
  });

  test('knows nothing of Gainsay after --undo, though it has saved its own settings since', async () => {
    const { server, repo } = await setUp(name, DONE);
    await repo.json('init', '--yes', '--stop-hook');
    await runPlain(name, repo, 'Hello');
    expect(await repo.json('init', '--undo', '--yes')).toMatchObject({ code: 0 });
    await runPlain(name, repo, 'Hello');
    const mentions = server.requests.map(({ body }) => /gainsay-review|mcp_+gainsay/.test(body));
    expect(mentions).toEqual([true, false]);
  });
});
