import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { configure, decisionsIn } from '../mcp/client.js';
import { approve, model, shell } from '../support/reviewers.js';
import { finding, findingsFile, framed, json, proposal, sampleSpec } from '../workflows/consolidate/fixtures.js';
import { runPlain, setUp } from './clis.js';
import { CALLS, DONE, onceServed } from './hosts.js';

/** Init allows only the tools of a review. These are the settings of a user who has allowed the rest. */
const ALLOW_ALL = {
  claude(user) {
    const settings = JSON.parse(user.read('.claude/settings.json'));
    settings.permissions.allow.push('mcp__gainsay');
    user.write('.claude/settings.json', JSON.stringify(settings));
  },
  codex(user) {
    const config = parse(user.read('.codex/config.toml'));
    config.mcp_servers.gainsay.default_tools_approval_mode = 'approve';
    user.write('.codex/config.toml', stringify(config));
  },
  gemini(user) {
    const rule = [{ mcpName: 'gainsay', toolName: '*', decision: 'allow', priority: 100 }];
    user.write('.gemini/policies/own.toml', stringify({ rule }));
  },
};

test.each(Object.entries(CALLS))(
  '%s hosts a workflow, and with nobody there relays its questions',
  async (name, call) => {
    const at = (step, more) => ({ case: 'spec', step, ...more });
    const decisions = [{ id: 'Q1', why: 'It fits', unaffected: 'No task names one' }];
    const turns = [
      call('consolidate', { spec: 'spec.json' }),
      call('submit', at('frame-1', { result: { questions: [framed()], severities: [] } })),
      call('answer', at('question-1', { text: '2' })),
      call('submit', at('integrate-1', { result: proposal({ decisions }) })),
      call('answer', at('next-1', { text: '2' })),
    ];
    const { server, repo, user } = await setUp(name, onceServed(name, turns), {
      'spec.json': json(sampleSpec()),
      'review.findings.json': json(findingsFile([finding()], ['Jest or Vitest?'])),
    });
    expect(await repo.json('init', '--yes')).toMatchObject({ code: 0 });
    ALLOW_ALL[name](user);

    await runPlain(name, repo, 'Consolidate spec.json');

    const { body } = server.requests.at(-1);
    for (const seen of [
      'Question 1: Test runner',
      'Rows end in CRLF',
      'replace-pattern',
      'Done: consolidate has ended',
    ])
      expect(body).toContain(seen);
    expect(decisionsIn(repo).map(({ via }) => via)).toEqual(['relayed', 'relayed']);
  },
);

test('codex collects a review that outlasts its default limit on a call', { timeout: 240_000 }, async () => {
  const collect = ({ body }) => {
    const [job] = /\b[0-9a-f]{6}\.review\.[\w-]+/.exec(body) ?? [];
    return job && !body.includes('Outcome: ') ? CALLS.codex('wait', { job }) : DONE;
  };
  const turns = [CALLS.codex('review', { file: 'plan.md' })];
  const { server, repo } = await setUp('codex', onceServed('codex', turns, collect));
  const slow = model(repo, 'slow', shell(`sleep 65; echo '${JSON.stringify(approve())}'`));
  configure(repo, { slow });
  expect(await repo.json('init', '--yes')).toMatchObject({ code: 0 });

  await runPlain('codex', repo, 'Review plan.md');

  expect(server.requests.at(-1).body).toMatch(/Still running: waiting for slow[\s\S]*Outcome: approved/);
  expect(slow.calls()).toHaveLength(1);
});
