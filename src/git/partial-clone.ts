import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { gitAnswer, gitText, tryGit, withEnv } from './git.js';
import type { Store } from './repository.js';

/* A partial clone fetches each missing object as git first reads it, which is a round trip for every file. */

/** With these flags, a fetch brings what it is asked for and does nothing else. */
export const QUIET_FETCH = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--no-auto-gc'];

/** Those of the objects that a partial clone has yet to fetch. Asking fetches nothing. */
export function findUnfetched(store: Store, ids: string[]): Set<string> {
  const packs = join(store.commonDir, 'objects', 'pack');
  const isPartial =
    ids.length > 0 && existsSync(packs) && readdirSync(packs).some((name) => name.endsWith('.promisor'));
  if (!isPartial) return new Set();
  const options = ['--objects', '--no-object-names', '--filter=tree:0', '--missing=allow-any', '--ignore-missing'];
  const present = new Set(gitText(store, ['rev-list', ...options, '--stdin'], `${ids.join('\n')}\n`).split('\n'));
  return new Set(ids.filter((id) => !present.has(id)));
}

/** Fetches in one request what a partial clone lacks of these. If that fails, git reports it when they are read. */
export function prefetch(store: Store, ids: string[]): void {
  const missing = findUnfetched(store, ids);
  if (missing.size === 0) return;
  const settings = gitAnswer(store, ['config', '--get-regexp', String.raw`^remote\..*\.promisor$`]) ?? '';
  const remote = /^remote\.(.+)\.promisor true$/m.exec(settings)?.[1] ?? 'origin';
  // They belong in the repository itself, or a command with a temporary object store would fetch them every time.
  const shared = withEnv(store, { GIT_OBJECT_DIRECTORY: undefined, GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined });
  const fetch = ['-c', 'fetch.negotiationAlgorithm=noop', 'fetch', ...QUIET_FETCH, '--filter=blob:none', '--stdin'];
  tryGit(shared, [...fetch, '--', remote], `${[...missing].join('\n')}\n`);
}
