import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** Runs `gainsay ui` in a folder until the test ends. `get` sends a path exactly as it is given. */
export async function served(folder, flags = ['--port', '0']) {
  const { child, done } = folder.start(['ui', '--json', ...flags]);
  onTestFinished(() => child.kill() && done);
  const { url } = JSON.parse((await once(child.stdout, 'data'))[0]);
  const get = async (path, options = {}) => {
    const [response] = await once(request(url, { path, agent: false, ...options }).end(), 'response');
    const html = await text(response);
    return { status: response.statusCode, headers: response.headers, html, words: wordsOf(html) };
  };
  return { url, get, child, done };
}

/** The text of a page's `main`. */
export function wordsOf(html) {
  const entities = { lt: '<', gt: '>', quot: '"', '#39': "'", '#x27': "'", amp: '&' };
  return (/<main.*<\/main>/s.exec(html)?.[0] ?? html)
    .replace(/<[^>]*>/g, ' ')
    .replace(/&(#?\w+);/g, (_, name) => entities[name])
    .replace(/\s+/g, ' ');
}

/** Overwrites, in the ledger, the first event that holds `needle`. */
export function damage(repo, needle) {
  const [path] = repo.git('grep', '-lF', needle, 'refs/gainsay/ledger').split('\n');
  const ledger = repo.at('../ledger');
  repo.git('worktree', 'add', '-q', '--detach', ledger.dir, 'refs/gainsay/ledger');
  ledger.commit({ [path.split(':')[1]]: '{ "torn' });
  repo.git('update-ref', 'refs/gainsay/ledger', ledger.git('rev-parse', 'HEAD'));
}
