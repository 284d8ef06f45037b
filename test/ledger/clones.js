import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

export const LEDGER = 'refs/gainsay/ledger';
export const BRANCH = 'refs/heads/gainsay-ledger';

/** A repository with a bare `origin`. `clone(name, …flags)` makes another beside it. */
export function team(files = { 'plan.md': PLAN }) {
  const first = repository(files);
  const origin = first.at('../origin.git');
  origin.git('init', '-q', '--bare', '-b', 'main');
  first.git('remote', 'add', 'origin', origin.dir);
  first.git('push', '-q', 'origin', 'main');
  const clone = (name, ...flags) => {
    const folder = first.at(`../${name}`);
    folder.git('clone', '-q', ...flags, origin.dir, '.');
    return folder;
  };
  return { first, origin, clone };
}

export function pathsOf(repo, ref = LEDGER) {
  return repo.git('ls-tree', '-r', '--name-only', ref).split('\n');
}

/** The first stored event whose JSON holds `words`, with the paths of its index entries. */
export function eventWith(repo, words, ref = LEDGER) {
  const [found] = repo.git('grep', '-lF', words, ref, '--', 'cases').split('\n');
  const path = found.slice(ref.length + 1);
  const id = path.slice(-37, -5);
  const entries = pathsOf(repo, ref).filter((one) => one.startsWith('index/') && one.includes(id));
  return { path, id, entries, text: `${repo.git('show', found)}\n` };
}

/** An event's file as Gainsay would name it, beside `sibling`. */
export function eventFile(sibling, fields) {
  const text = `${JSON.stringify({ ...JSON.parse(sibling.text), ...fields })}\n`;
  const id = createHash('sha256').update(text).digest('hex').slice(0, 32);
  return { [sibling.path.replace(sibling.id, id)]: text };
}

/** Commits `files` (null removes one) on a ledger's ref. With `rewrite`, the earlier history is thrown away. */
export function alter(repo, ref, files, { rewrite = false } = {}) {
  const lines = Object.entries(files).map(([path, text]) =>
    text === null ? `D ${path}\n` : `M 100644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`,
  );
  const input = `commit ${ref}\ncommitter Test <test@example.com> now\ndata 0\nfrom ${ref}^0\n${lines.join('')}`;
  execFileSync('git', ['fast-import', '--quiet', '--date-format=now'], { cwd: repo.dir, env: repo.env, input });
  if (rewrite) repo.git('update-ref', ref, repo.git('commit-tree', '-m', 'Rewritten', `${ref}^{tree}`));
}

export function without(...paths) {
  return Object.fromEntries(paths.map((path) => [path, null]));
}
