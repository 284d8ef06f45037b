import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { CLIS } from '../../src/agents/clis/registry.ts';
import { policyShortfall } from '../../src/core/policy.ts';
import { isAgentFile } from '../../src/subjects/rules/left-out.ts';
import { isRunByAgent } from '../../src/verdicts/person.ts';
import { parseConfig } from '../../src/workspace/config-schema.ts';

function counts(policyEntry, vote) {
  const { policy } = parseConfig(`policy: { reviewers: [${policyEntry}] }`, 'gainsay.yaml', false);
  return policyShortfall({ source: { kind: 'round', votes: [{ ...vote, verdict: 'approve' }] } }, policy) === null;
}

describe.each(CLIS)('$name', (cli) => {
  test.each([cli.name, cli.name.toUpperCase()])('policy that names %s counts that CLI, and no namesake', (entry) => {
    expect(counts(entry, { reviewer: entry, backend: 'cmd' })).toBe(false);
    expect(counts(entry, { reviewer: 'deep', backend: `${cli.name}:large` })).toBe(true);
  });

  test("a command that it runs is not taken for a person's", () => {
    expect(cli.variables.running).not.toEqual([]);
    for (const name of cli.variables.running) expect(isRunByAgent({ [name]: '1' })).toBe(true);
  });

  test("the files that it would load from a repository stay out of a reviewer's copy", async () => {
    const { instructionFiles, repositorySettings } = await cli.loadSetup();
    const files = [instructionFiles.repository, ...Object.keys(repositorySettings({ hook: '', server: { args: [] } }))];
    expect(files.filter((file) => !isAgentFile(file))).toEqual([]);
  });
});

test('a CLI that is added to the registry is protected in policy with no other change', () => {
  const namesake = { reviewer: 'newcomer', backend: 'cmd' };
  expect(counts('newcomer', namesake)).toBe(true);
  CLIS.push({ name: 'newcomer' });
  try {
    expect(counts('newcomer', namesake)).toBe(false);
  } finally {
    CLIS.pop();
  }
});

test('gate and status load the facts of each CLI, and no driver or set-up', async () => {
  const lazyImportsStayOut = {
    name: 'lazy',
    setup: ({ onResolve }) =>
      onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : null)),
  };
  const { metafile } = await build({
    absWorkingDir: fileURLToPath(new URL('../..', import.meta.url)),
    entryPoints: ['src/cli/commands/gate.ts', 'src/cli/commands/status.ts', 'src/workspace/config-schema.ts'],
    ...{ bundle: true, packages: 'external', platform: 'node', outdir: 'unused', write: false, metafile: true },
    format: 'esm',
    plugins: [lazyImportsStayOut],
  });
  const loaded = Object.keys(metafile.inputs).filter((file) => file.startsWith('src/agents/clis/'));
  const facts = CLIS.map(({ name }) => `src/agents/clis/${name}/cli.ts`);
  expect(loaded.sort()).toEqual([...facts, 'src/agents/clis/registry.ts'].sort());
});
