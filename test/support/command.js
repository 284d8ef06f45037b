import { fork, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { inject } from 'vitest';

/* Two ways to run the built command. Each gives its exit code, its output, and `json` if that was asked for. */

const STREAMS = ['stdout', 'stderr'];
/** Printed on both streams after each command, followed by its exit code. */
const END_MARK = randomUUID();
const idle = new Set();
/** Git then keeps each ledger commit as one pack, in half the time. Commands that are started afresh go without. */
const QUICK_COMMITS = { GIT_CONFIG_PARAMETERS: "'fastimport.unpackLimit=0'" };

const script = () => join(inject('dist'), 'cli.js');

/** Starts the command in a new process, for tests that signal it or that need Node to start afresh. */
export function startFresh(args, { cwd, env, input = '', detached = false }) {
  const child = spawn(process.execPath, [script(), ...args], { cwd, env, detached });
  const output = { stdout: '', stderr: '' };
  for (const stream of STREAMS) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  return { child, done: once(child, 'close').then(([code]) => withJson(args, { ...output, code })) };
}

/**
 * Runs the command in a process that has run others before, since starting Node and loading the bundle cost more than
 * most commands do. Commands that run at the same time get a process each.
 */
export async function runReused(args, { cwd, env, input = '' }) {
  // The process that ran last has the most code loaded and compiled.
  const loop = [...idle].at(-1) ?? startLoop();
  idle.delete(loop);
  const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined));
  return withJson(args, await loop.run({ args, cwd, env: { ...QUICK_COMMITS, ...defined }, input }));
}

function startLoop() {
  const child = fork(new URL('./command-loop.js', import.meta.url), [script(), END_MARK], {
    env: {},
    // The optimising compiler takes longer than it saves here, and its memory makes every git slower to start.
    execArgv: ['--no-opt'],
    serialization: 'advanced',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const closed = once(child, 'close');
  const readers = STREAMS.map((stream) => child[stream].setEncoding('utf8')[Symbol.asyncIterator]());
  const loop = {
    async run(request) {
      child.send(request);
      const [stdout, stderr] = await Promise.all(readers.map(readToEndMark));
      const hasDied = stdout.code === undefined;
      if (!hasDied) idle.add(loop);
      return { stdout: stdout.text, stderr: stderr.text, code: hasDied ? (await closed)[0] : stdout.code };
    },
  };
  closed.then(() => idle.delete(loop));
  return loop;
}

/** One command's output. There is no `code` if the process ended first. */
async function readToEndMark(reader) {
  let [text, tail] = ['', ''];
  for (let next = await reader.next(); !next.done; next = await reader.next()) {
    text += next.value;
    tail = (tail + next.value).slice(-100);
    const [ending, code] = new RegExp(`${END_MARK}(\\d+)\\n$`).exec(tail) ?? [];
    if (ending) return { text: text.slice(0, -ending.length), code: Number(code) };
  }
  return { text };
}

function withJson(args, result) {
  return { ...result, json: args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined };
}
