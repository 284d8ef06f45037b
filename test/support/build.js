import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundle } from '../../scripts/bundle.js';

/** Each run tests a bundle of its own, so it never sees a stale `dist` or another run's half-written one. */
export default async function setup(project) {
  const cache = fileURLToPath(new URL('../../node_modules/.cache', import.meta.url));
  mkdirSync(cache, { recursive: true });
  const dist = mkdtempSync(join(cache, 'gainsay-'));
  await bundle(dist);
  writeFileSync(join(dist, 'package.json'), '{ "type": "module" }');
  project.provide('dist', dist);
  return () => rmSync(dist, { recursive: true, force: true });
}
