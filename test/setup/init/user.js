import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../../support/sandbox.js';

/** A repository on a machine that has these agent CLIs, as programs that do nothing. `user` is the home. */
export function withAgents(names, files = { 'a.txt': 'one\n' }) {
  const repo = repository(files);
  for (const name of names) repo.write(join(repo.bin, name), '#!/bin/sh\n', { mode: 0o755 });
  return { repo, user: repo.at(repo.home) };
}

/** Every file under a folder, by name. */
export function filesIn(folder) {
  const names = readdirSync(folder.dir, { recursive: true }).filter((name) => statSync(folder.path(name)).isFile());
  return Object.fromEntries(names.map((name) => [name, folder.read(name)]));
}
