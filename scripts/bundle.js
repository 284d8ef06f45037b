import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Every command loads these, and one bundled file loads about twice as fast as their own module trees. */
const INLINED = ['commander', 'yaml', 'zod'];

/** An import that ends in `?raw` gives the file's text, as it does in Vitest. */
const rawImports = {
  name: 'raw',
  setup({ onLoad }) {
    onLoad({ filter: /\.(?:md|css|js)$/ }, async ({ path, suffix }) =>
      suffix === '?raw' ? { contents: await readFile(path), loader: 'text' } : null,
    );
  },
};

/** Bundles the command and the library into `outdir`, which must be able to resolve our `node_modules`. */
export async function bundle(outdir) {
  const { dependencies, version } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  await rm(join(outdir, 'chunks'), { recursive: true, force: true });
  await build({
    absWorkingDir: root,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    plugins: [rawImports],
    define: { GAINSAY_VERSION: JSON.stringify(version) },
    external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
    // Inlined CommonJS packages call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as __require_for } from 'node:module'; const require = __require_for(import.meta.url);",
    },
    logLevel: 'warning',
  });
  const notices = INLINED.map(
    async (name) => `${name}\n\n${await readFile(join(root, 'node_modules', name, 'LICENSE'))}`,
  );
  await writeFile(join(outdir, 'NOTICES.txt'), (await Promise.all(notices)).join('\n\n'));
}
