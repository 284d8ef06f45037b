import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { approve, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const withHook = remembered(async () => {
  const repo = repository({ 'a.txt': 'one\n' });
  await repo.gainsay('init', '--yes', '--plan-hook', '--agent', 'claude');
  return repo;
});

/** Saves a plan as plan mode does, and gives the tool's input. */
const savePlan = (repo, plan) => ({ plan, planFilePath: repo.write(`${repo.home}/.claude/plans/my export.md`, plan) });

/** What the hook tells Claude Code. Exit code 2 would block the tool, so it is always 0. */
async function present(repo, toolInput, env = {}) {
  const event = { cwd: repo.dir, session_id: 's1', tool_name: 'ExitPlanMode', tool_input: toolInput };
  const { code, stdout, stderr } = await repo
    .at(repo.home)
    .run(['hook', 'plan'], { input: JSON.stringify(event), env });
  expect([code, stderr]).toEqual([0, '']);
  return stdout ? JSON.parse(stdout) : null;
}

const ASKS = {
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: expect.stringContaining('gainsay review'),
  },
};
const tells = (pattern) => ({ systemMessage: expect.stringMatching(pattern) });

test('it asks once for each revision, and never decides for the person, even after an approving review', async () => {
  const repo = await withHook();
  const first = savePlan(repo, '# Export\n\nWrite the rows.\n');
  expect(await present(repo, first)).toEqual(ASKS);
  expect(await present(repo, first)).toEqual(tells(/on this plan/));

  const second = savePlan(repo, '# Export\n\nStream the rows.\n');
  await repo.gainsay('review', second.planFilePath, ...model(repo, 'a', approve()).flags);
  expect(await present(repo, second)).toEqual(tells(/approved/i));
  expect(await present(repo, savePlan(repo, '# Export\n\nDrop the rows.\n'))).toEqual(ASKS);
});

test('a plan with no file is saved where it can be reviewed, outside the work tree', async () => {
  const repo = await withHook();
  const input = { plan: '# Export\n\nWrite the rows.\n' };
  const file = /"file":"(.*?)"/.exec((await present(repo, input)).hookSpecificOutput.permissionDecisionReason)[1];
  expect((await repo.gainsay('review', file, ...model(repo, 'a', approve()).flags)).code).toBe(0);
  expect(await present(repo, input)).toEqual(tells(/approved/i));
  expect(repo.git('status', '--porcelain')).toBe('');
});

test("it lets the agent go on if it cannot run, inside Gainsay's own calls, and where it is not turned on", async () => {
  const repo = await withHook();
  const input = savePlan(repo, '# Export\n');
  expect(await present(repo, {})).toEqual(tells(/could not run.*no plan/));
  expect(await present(repo, input, { GAINSAY_NESTED: '1' })).toBeNull();
  await repo.gainsay('init', '--yes', '--undo', '--plan-hook');
  expect(await present(repo, input)).toBeNull();
});

test('init adds it for ExitPlanMode alone, says when no agent has it, and takes it out again', async () => {
  const repo = await withHook();
  const settings = `${repo.home}/.claude/settings.json`;
  expect(JSON.parse(repo.read(settings)).hooks).toMatchObject({
    PreToolUse: [{ matcher: 'ExitPlanMode', hooks: [{ command: expect.stringMatching(/ hook plan$/) }] }],
  });
  expect((await repo.json('init', '--plan-hook', '--agent', 'codex')).notes.join()).toContain('Only Claude Code');
  await repo.gainsay('init', '--yes', '--undo');
  expect(existsSync(settings)).toBe(false);
});
