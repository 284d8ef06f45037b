import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveSettings } from '../../src/workflows/runner/settings.js';
import { remembered } from '../support/remembered.js';

const SETTINGS_FILE = /^(?<commonDir>.+)[\\/]gainsay[\\/]runs[\\/](?<run>[\w-]+)\.json$/;

/**
 * `remembered`, for a set-up that starts a workflow and gives `{ repo, … }`. Gainsay ties a run to the inode of its git
 * folder, so a plain copy would count as another clone, where the run cannot go on. Saving its settings again makes the
 * run the copy's own.
 */
export function rememberedRun(setUp) {
  const setUpOnce = remembered(setUp);
  return async (...args) => {
    const result = await setUpOnce(...args);
    const { base } = result.repo;
    const files = readdirSync(base, { recursive: true }).flatMap((name) => {
      const match = SETTINGS_FILE.exec(join(base, name));
      return match ? { path: match[0], ...match.groups } : [];
    });
    if (files.length === 0) throw new Error('The set-up started no run. Use `remembered`.');
    for (const { path, commonDir, run } of files) {
      saveSettings({ commonDir }, run, JSON.parse(readFileSync(path, 'utf8')).settings);
    }
    return result;
  };
}
