import { expect, test } from 'vitest';
import { maskCredentials } from '../../src/credentials/mask.ts';
import { connect } from '../mcp/client.js';
import { password, token } from '../support/credentials.js';
import { model } from '../support/reviewers.js';
import { finding, findingsFile, json, proposal, sampleSpec } from '../workflows/consolidate/fixtures.js';
import { FINDINGS, project, SIDECAR, SPEC, submit } from '../workflows/consolidate/project.js';
import { hosting } from '../workflows/consult/hosting.js';
import { reply } from '../workflows/consult/script.js';
import { ANSWERS, FIX_FILES, FIXED_CART, reviewShop, shop, writing } from '../workflows/receive/shop.js';

const [OWN, OTHER] = [token('own'), token('other')];
const MASK = 'MASKED-CREDENTIAL';
const ledger = (repo, ...flags) => repo.git(...flags, 'log', '-p', '--text', 'refs/gainsay/ledger');
const leaked = (texts, values = [OWN, OTHER]) => values.filter((value) => texts.join('\n').includes(value));

test("consolidate shows a host no credential, and leaves the spec's own in the spec", async () => {
  const spec = sampleSpec();
  spec.context.patterns.push(`CI signs in with ${OWN}`);
  const findings = findingsFile([finding({ title: `Commas shift columns for ${OTHER}` })]);
  const repo = project({ [SPEC]: json(spec), [FINDINGS]: json(findings) });
  const task = await repo.json('consolidate');
  const overMcp = await (await connect(repo)).call('consolidate');
  for (const text of [task.step.text, overMcp.text]) expect(text).toContain(`CI signs in with ${MASK}`);

  const closing = await submit(repo, task, JSON.parse(JSON.stringify(proposal()).replace('Commas', `${OTHER} commas`)));
  expect(closing.notices.join()).toContain('Spec refined');
  expect((await repo.json('consolidate')).step).toEqual(closing.step);
  expect(leaked([JSON.stringify([task, closing]), overMcp.text, ledger(repo)])).toEqual([]);
  expect(repo.read(SPEC)).toContain(`CI signs in with ${OWN}`);
  expect(repo.read(SPEC)).toContain('(a credential) commas');
  expect(repo.read(SPEC)).not.toContain(MASK);
  expect(repo.read(SIDECAR)).toBe(json(spec));
  expect(repo.exists(FINDINGS)).toBe(false);
});

const PLAN = `# Export\n\nSign in with ${OWN}.\n\nEnd of steps.\n\n## References\n\n- \`api.md\`\n`;

async function consulted(plan, ...replies) {
  const it = hosting(...replies);
  it.repo.commit({ 'docs/export.md': plan, 'docs/api.md': `THE API takes ${OTHER}` });
  await it.consult('--plan', 'docs/export.md', '--stop-at', '4');
  await it.answer('1');
  return it;
}

test("consult revises a plan that holds a credential, and the user's file keeps it", async () => {
  const it = await consulted(PLAN, reply(4, 'REVISE', ['No header row']));
  const task = it.last.step.text;
  await it.work();
  expect(await it.answer('1')).toMatchObject({ code: 0 });
  expect(it.repo.read('docs/export.md')).toBe(PLAN.replace('End of', 'Handle point 1.\n\nRevised.\n\nEnd of'));
  const ledgers = [ledger(it.repo), ledger(it.repo, `--git-dir=${it.file('ledger.git', 'export')}`)];
  expect(it.reviewer.calls()[0]).toContain(`THE API takes ${MASK}`);
  expect(leaked([task, ...it.reviewer.calls(), ...ledgers])).toEqual([]);
});

test("consult's approval is for the user's real plan", async () => {
  const it = await consulted(`# Export\n\nSign in with ${OWN}.\n`, reply(5, 'APPROVED'));
  expect(await it.repo.json('gate', 'docs/export.md')).toMatchObject({ code: 0 });
});

test('receive runs the real check, records its output masked, and undoes a mask that the author wrote', async () => {
  const repo = shop();
  const line = `// Signed with ${OWN}\n`;
  repo.write('src/cart.js', repo.read('src/cart.js') + line);
  await reviewShop(repo);
  const fromEnv = password('env');
  const check = `echo ${OTHER} > ${repo.base}/given; node check.js > /dev/null 2>&1 || { echo F1 is still broken; echo ${OTHER} $SHOP_PASSWORD at $HOME/app.js; exit 1; }`;
  const fix = writing({ ...FIX_FILES, 'src/cart.js': FIXED_CART + maskCredentials(line) }, ANSWERS.fix);
  const author = model(repo, 'author', ANSWERS.assess, fix);
  const result = await repo.run(['receive', '--author', author.spec, '--check', check, '--json'], {
    env: { SHOP_PASSWORD: fromEnv },
  });

  expect(result.code, result.stdout).toBe(0);
  expect(result.json.items[0].proof).toMatchObject({ kind: 'proven' });
  expect(result.json.items[0].proof.failed.output_tail).toContain('at ~/app.js');
  expect(repo.read('../given').trim()).toBe(OTHER);
  expect(repo.read('src/cart.js')).toBe(FIXED_CART + line);
  const outputs = [result.stdout, result.stderr, repo.read(result.json.resolution_report), ledger(repo)];
  expect(leaked([...outputs, ...author.calls()], [OWN, OTHER, fromEnv, repo.home])).toEqual([]);
});
