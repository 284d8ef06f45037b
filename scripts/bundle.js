import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

/** Most commands load these, and one bundled file loads several times as fast as their own module trees. */
const INLINED = ['commander', 'execa', 'yaml', 'zod'];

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

/**
 * Keeps what `gate` and `status` need in one file. esbuild makes a chunk for each set of entry points that share a
 * module, so left alone it cuts that code into about thirty files. Here every lazily loaded module imports all of it.
 * docs/figures.md gives the time that this saves.
 */
const oneCoreChunk = {
  name: 'core',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./ }, ({ kind, path, resolveDir }) =>
      kind === 'dynamic-import' ? { path: relative(root, join(resolveDir, path)), namespace: 'lazy' } : null,
    );
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
      contents: `import './src/verdicts/gate.js'; import './src/views/status.js'; export * from ${JSON.stringify(`./${path}`)};`,
      resolveDir: root,
    }));
  },
};

/** Bundles the command and the library into `outdir`, which must be able to resolve our `node_modules`. */
export async function bundle(outdir) {
  const { dependencies, version } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  await rm(join(outdir, 'chunks'), { recursive: true, force: true });
  const { metafile } = await build({
    ...SHARED,
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    plugins: [rawImports, oneCoreChunk],
    define: { GAINSAY_VERSION: JSON.stringify(version) },
    external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
    // Inlined CommonJS packages call `require` for Node's own modules.
    banner: {
      js: "import { createRequire as __require_for } from 'node:module'; const require = __require_for(import.meta.url);",
    },
    metafile: true,
  });
  await writeFile(join(outdir, 'NOTICES.txt'), await licencesOf(Object.keys(metafile.inputs)));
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

/** The licence of each package that one of these files is from. */
async function licencesOf(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const licences = [...folders].sort().map(async (folder) => {
    const name = (await readdir(join(root, folder))).find((one) => /^licen[cs]e/i.test(one));
    return `${folder.split('node_modules/').at(-1)}\n\n${await readFile(join(root, folder, name))}`;
  });
  return (await Promise.all(licences)).join('\n\n');
}
