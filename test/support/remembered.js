import { cpSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { inject } from 'vitest';
import { saveSettings } from '../../src/workflows/runner/settings.js';
import { foldersInUse, removeAfterTest } from './sandbox.js';

const EXACTLY = { recursive: true, preserveTimestamps: true, verbatimSymlinks: true };
const RUN_SETTINGS = /^(.+)[\\/]gainsay[\\/]runs[\\/]([\w-]+)\.json$/;

/**
 * Wraps a set-up that several tests share, so that it runs once for each list of arguments. A later test gets the same
 * result, with its temporary folders put back as the set-up left them. So all that the set-up makes must be in files:
 * no server, no process, and no object that a test changes.
 */
export function remembered(setUp) {
  const made = [];
  // A test that asks twice needs two separate results.
  const isFree = ({ copies }) => !copies.some(({ folder }) => foldersInUse.has(folder));
  return async (...args) => {
    const known = made.find((one) => isDeepStrictEqual(one.args, args) && isFree(one));
    if (known) {
      for (const copy of known.copies) putBack(copy);
      return known.result;
    }
    const before = new Set(foldersInUse);
    const result = await setUp(...args);
    made.push({ args, result, copies: [...foldersInUse].filter((folder) => !before.has(folder)).map(putAside) });
    return result;
  };
}

/** The copy goes beside the bundle, which is removed when the run ends. */
function putAside(folder) {
  const copy = mkdtempSync(join(inject('dist'), 'remembered-'));
  cpSync(folder, copy, EXACTLY);
  const runs = readdirSync(copy, { recursive: true })
    .map((name) => RUN_SETTINGS.exec(join(folder, name)))
    .filter(Boolean);
  return { folder, copy, runs };
}

/** To the same path, since scripts and settings in the folder name it. */
function putBack({ folder, copy, runs }) {
  cpSync(copy, folder, EXACTLY);
  removeAfterTest(folder);
  // Gainsay ties a run to the inode of its git folder, so without this the copy would count as another clone.
  for (const [path, commonDir, run] of runs)
    saveSettings({ commonDir }, run, JSON.parse(readFileSync(path, 'utf8')).settings);
}
