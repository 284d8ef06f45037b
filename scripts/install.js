// Installs the locked dependencies unless they are already there, so that `npm start` and `npm test` work on a fresh
// clone. The flags matter under `npm install -g git+URL`, which would otherwise leave the build tools out.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);

if (!existsSync(new URL('node_modules/esbuild', root))) {
  execSync('npm ci --global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund', {
    cwd: root,
    stdio: ['ignore', process.stderr, process.stderr],
  });
}
