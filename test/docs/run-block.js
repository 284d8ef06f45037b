import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { blocksOf } from './pages.js';
import { withGainsay } from './settings.js';

/** One command that ends by itself, with no pipe or redirection, and perhaps a comment. */
const PLAIN_COMMAND = /^gainsay (?!ui\b)[^#<>|;&]*(?: #.*)?$/;

/** A shell splits the line into words, and the command then needs no new process. */
async function runPlainCommand(repo, line) {
  const options = { cwd: repo.dir, env: repo.env, encoding: 'utf8' };
  const words = execFileSync('bash', ['-c', `printf '%s\\0' ${line}`], options).split('\0');
  const { code, stdout, stderr } = await repo.run(words.slice(1, -1));
  return { code, output: stdout + stderr };
}

/** A server counts as done once it has printed its address. */
async function runInShell(repo, line) {
  const child = spawn('bash', ['-c', `exec ${line}`], { cwd: repo.dir, env: repo.env, stdio: 'pipe' });
  onTestFinished(() => child.kill());
  child.stdin.end();
  if (line.startsWith('gainsay ui')) {
    const output = String(await once(child.stdout, 'data'));
    return { code: output.includes('http://127.0.0.1:') ? 0 : 2, output };
  }
  const [[code], ...streams] = await Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
  return { code, output: streams.join('') };
}

/** The text that a page's first `text` block quotes. `…` stands for anything, and a test runner's lines vary with Node. */
function listQuotedOutput(page) {
  const lines = blocksOf(page, 'text')[0].split('\n');
  return lines.filter((line) => !line.startsWith('    │')).flatMap((line) => line.split('…'));
}

/**
 * Types each line of a page's `sh` block, counted from 1, and expects the exit codes of its setting.
 * With `isQuoted`, the commands must also print what the page shows.
 */
export async function runBlock(page, number, { setUp, codes, between, isQuoted }) {
  const lines = blocksOf(page, 'sh')[number - 1].trim().split('\n');
  const repo = withGainsay(await setUp());
  expect(lines).toHaveLength(codes.length);
  let printed = '';
  for (const [at, line] of lines.entries()) {
    between?.(repo, line);
    const { code, output } = await (PLAIN_COMMAND.test(line) ? runPlainCommand : runInShell)(repo, line);
    expect(code, `${line}\n${output}`).toBe(codes[at]);
    printed += output;
  }
  if (isQuoted) for (const words of listQuotedOutput(page)) expect(printed).toContain(words);
}
