import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

/**
 * Installs large packages that only one suite needs, so that `npm start` and `npm test` stay light. It gives their
 * `node_modules`. No install script runs but those that `scripts` names.
 */
export function installOnce(name, dependencies, scripts = []) {
  const folder = fileURLToPath(new URL(`../../node_modules/.cache/${name}`, import.meta.url));
  const manifest = JSON.stringify({ private: true, dependencies });
  const stamp = join(folder, 'installed.json');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== manifest) {
    const run = (file, ...args) => execFileSync(file, args, { cwd: folder, stdio: 'inherit' });
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), manifest);
    run('npm', 'install', '--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund');
    for (const script of scripts) run(process.execPath, join('node_modules', script));
    writeFileSync(stamp, manifest);
  }
  return join(folder, 'node_modules');
}
