// Builds the Action in the folder that is named, and installs only the packages that its bundle loads. Every version
// comes from package-lock.json: `npm ci` leaves out whatever the manifest beside it does not ask for.
import { execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const folder = resolve(process.argv[2]);
const dist = join(folder, 'dist');
const { name, version, ...project } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const known = { ...project.dependencies, ...project.devDependencies };

function install(packages) {
  const manifest = { name, version, type: 'module', dependencies: packages, overrides: project.overrides };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { cwd: folder, stdio: 'inherit' });
}

// It works on a copy, since with `uses: ./` the Action's folder is the job's checkout.
const SOURCES = ['action', 'src', 'scripts', 'tsconfig.json', 'package-lock.json'];
for (const source of SOURCES) cpSync(join(root, source), join(folder, source), { recursive: true });

install({ esbuild: known.esbuild });
const script = `import { bundleAction } from ${JSON.stringify(pathToFileURL(join(folder, 'scripts/bundle.js')))};
await bundleAction(${JSON.stringify(dist)});`;
// In a process of its own, so that esbuild has ended before the next install removes it.
execSync(`"${process.execPath}" --input-type=module`, { input: script, stdio: ['pipe', 'inherit', 'inherit'] });

// Some packages are loaded with `require`, which the bundler does not report, so the bundle's text is searched.
const code = readdirSync(dist)
  .map((file) => readFileSync(join(dist, file), 'utf8'))
  .join('\n');
const loaded = new Set(
  [...code.matchAll(/(?:\bfrom |\bimport ?\(?|\brequire\w*(?:\.resolve)?\()"((?:@[\w.-]+\/)?[\w.-]+)/g)].map(
    ([, one]) => one,
  ),
);
install(Object.fromEntries(Object.entries(known).filter(([one]) => loaded.has(one))));
for (const source of SOURCES) rmSync(join(folder, source), { recursive: true });
