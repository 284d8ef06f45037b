import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const output = (program, ...args) => execFileSync(program, args, { cwd: root, encoding: 'utf8', stdio: 'pipe' });

/** The room that a folder takes on the disk, which for many small files is more than their bytes. */
export const installedMegabytes = (folder) => Number.parseInt(output('du', '-sk', folder), 10) / 1024;

export function* installedSize() {
  const folder = mkdtempSync(join(tmpdir(), 'gainsay-bench-size-'));
  try {
    const tarball = join(folder, output('npm', 'pack', '--pack-destination', folder).trim().split('\n').at(-1));
    const prefix = join(folder, 'global');
    output('npm', 'install', '--global', '--engine-strict', '--no-audit', '--no-fund', '--prefix', prefix, tarball);
    yield {
      measure: 'Installed size, with its dependencies',
      value: installedMegabytes(prefix),
      limit: 35,
      unit: ' MB',
      detail: `The tarball is ${installedMegabytes(tarball).toFixed(1)} MB`,
    };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
