import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** The packages that a module loads as it starts. */
async function listPackages(module) {
  const skipLazyImports = ({ onResolve }) =>
    onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : null));
  const { metafile } = await build({
    entryPoints: [fileURLToPath(new URL(`../../src/${module}`, import.meta.url))],
    ...{ bundle: true, write: false, metafile: true, platform: 'node', format: 'esm', packages: 'external' },
    plugins: [{ name: 'eager', setup: skipLazyImports }],
  });
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports);
  return imports.filter(({ kind }) => kind === 'import-statement').map(({ path }) => path);
}

test('gate and status do not load the Markdown parser', async () => {
  expect(await listPackages('formats/rebuttal/read.ts')).toContain('markdown-it');
  expect(await listPackages('verdicts/gate.ts')).not.toContain('markdown-it');
  expect(await listPackages('views/status.ts')).not.toContain('markdown-it');
});
