import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { collectNotices } from './notices.js';

const root = fileURLToPath(new URL('..', import.meta.url));

/** The sandbox library runs these programs, and looks for them beside its own code. */
const SANDBOX_HELPERS = ['x64', 'arm64'].map((arch) => `vendor/seccomp/${arch}/apply-seccomp`);
const SANDBOX_LIBRARY = join(root, 'node_modules/@anthropic-ai/sandbox-runtime');

const isOurs = (folder) => relative(root, folder).startsWith('src');

const SHARED = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  logLevel: 'warning',
};

/** An import that ends in `?raw` gives the file's text, as it does in Vitest. */
const rawImports = {
  name: 'raw',
  setup({ onLoad }) {
    onLoad({ filter: /\.(?:md|css|js)$/ }, async ({ path, suffix }) =>
      suffix === '?raw' ? { contents: await readFile(path), loader: 'text' } : null,
    );
  },
};

/** Other packages import zod in a way that keeps all of it, in 60 languages. They get the installed copy, so ours stays small. */
const installedZodForPackages = {
  name: 'zod',
  setup({ onResolve }) {
    onResolve({ filter: /^zod(?:\/|$)/ }, ({ resolveDir }) => (isOurs(resolveDir) ? null : { external: true }));
  },
};

/**
 * Keeps what `gate` and `status` need in one file. esbuild makes a chunk for each set of entry points that share a
 * module, so left alone it cuts that code into about thirty files. Here every lazily loaded module imports all of it.
 * That saves about a fifth of the time of `gate`.
 */
const oneCoreChunk = {
  name: 'core',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' && isOurs(resolveDir)
        ? { path: relative(root, join(resolveDir, path)), namespace: 'lazy' }
        : null,
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import './src/verdicts/gate.js'; import './src/views/status.js'; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: root,
    }));
  },
};

/**
 * Bundles the command and the library into `outdir`, with every package that they import. So those packages are all
 * `devDependencies`. Two are `dependencies`: the published types name zod's, and Secretlint's rules are loaded by `require`.
 */
export async function bundle(outdir) {
  const { version } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  await rm(join(outdir, 'chunks'), { recursive: true, force: true });
  const { metafile } = await build({
    ...SHARED,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    plugins: [rawImports, installedZodForPackages, oneCoreChunk],
    define: { GAINSAY_VERSION: JSON.stringify(version) },
    // Some packages' `main` is in a format whose imports a bundler cannot follow.
    mainFields: ['module', 'main'],
    // Bundled CommonJS packages call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as __require_for } from 'node:module'; const require = __require_for(import.meta.url);",
    },
    metafile: true,
  });
  await writeFile(join(outdir, 'NOTICES.txt'), await collectNotices(root, metafile));
  for (const helper of SANDBOX_HELPERS) await cp(join(SANDBOX_LIBRARY, helper), join(outdir, 'chunks', helper));
}

/** Bundles the Action into `outdir`. Every package stays outside, so none has to be installed for this. */
export async function bundleAction(outdir) {
  const { version } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  await rm(outdir, { recursive: true, force: true });
  await build({
    ...SHARED,
    entryPoints: ['action/main.ts'],
    outdir,
    plugins: [rawImports],
    define: { GAINSAY_VERSION: JSON.stringify(version) },
    packages: 'external',
  });
}
