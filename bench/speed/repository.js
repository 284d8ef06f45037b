import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const DIST = fileURLToPath(new URL('../../dist', import.meta.url));

const base = mkdtempSync(join(tmpdir(), 'gainsay-bench-'));
process.on('exit', () => rmSync(base, { recursive: true, force: true }));

// Nothing is inherited: NODE_EXTRA_CA_CERTS alone would add 100 ms to both sides of each ratio.
const env = { PATH: process.env.PATH, HOME: base, GIT_CONFIG_NOSYSTEM: '1' };

const PEAK = join(base, 'peak');
const NOTE_PEAK = join(base, 'note-peak.cjs');
writeFileSync(
  NOTE_PEAK,
  `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(PEAK)}, String(process.resourceUsage().maxRSS)));`,
);

// A process starts with its parent's peak, so a small shell stands between.
const NOTING_PEAK = ['sh', '-c', '"$@"; exit $?', 'sh', process.execPath, '--require', NOTE_PEAK];

function timed([program, ...args], cwd) {
  const started = performance.now();
  const { stdout, stderr, status } = spawnSync(program, args, { cwd, env, maxBuffer: 2 ** 30 });
  const ms = performance.now() - started;
  if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} exited with ${status}: ${stdout}${stderr}`);
  return { ms, stdout: stdout.toString() };
}

export const bareNode = () => timed([process.execPath, '-e', '0'], base).ms;

/** The median of each job's times. The jobs take turns, so that a slow spell falls on all alike. */
export function medians(runs, ...jobs) {
  const times = Array.from({ length: runs }, (_, run) => jobs.map((job) => job(run)));
  return jobs.map((_, at) => times.map((row) => row[at]).sort((a, b) => a - b)[Math.floor(runs / 2)]);
}

/** A repository whose first commit holds `files`. */
export function repository(files) {
  const dir = mkdtempSync(join(base, 'repo-'));
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', '-c', 'gc.auto=0', ...args], {
      cwd: dir,
      env,
    });
  const write = (some) => {
    for (const [path, text] of Object.entries(some)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text);
    }
  };
  const commit = (some) => {
    write(some);
    git('add', '-A');
    git('commit', '-qm', 'Work');
  };
  git('init', '-q', '-b', 'main');
  commit(files);
  return {
    dir,
    env,
    git,
    write,
    commit,
    time: (...args) => timed([process.execPath, join(DIST, 'cli.js'), ...args], dir).ms,
    /** How many git processes the command starts. Unlike a time, this is the same on any machine. */
    countGit(...args) {
      const trace = join(mkdtempSync(join(base, 'trace-')), 'log');
      spawnSync(process.execPath, [join(DIST, 'cli.js'), ...args], { cwd: dir, env: { ...env, GIT_TRACE: trace } });
      return readFileSync(trace, 'utf8').match(/trace: built-in: git /g).length;
    },
    /** The time that git and Node take to write a copy of the files and remove it, with nothing else. */
    timeBareCopy() {
      const started = performance.now();
      const copy = mkdtempSync(join(base, 'copy-'));
      git('-c', 'checkout.workers=0', `--work-tree=${copy}`, 'checkout-index', '--all');
      rmSync(copy, { recursive: true });
      return performance.now() - started;
    },
    /** The command's JSON, its time, and the peak memory of its own process. */
    run(...args) {
      const { ms, stdout } = timed([...NOTING_PEAK, join(DIST, 'cli.js'), ...args, '--json'], dir);
      return { ms, megabytes: Number(readFileSync(PEAK, 'utf8')) / 1024, result: JSON.parse(stdout) };
    },
  };
}

/** A scripted reviewer, which keeps all that it is sent. */
export function reviewer(name, reply, seconds = 0) {
  const dir = mkdtempSync(join(base, 'reviewer-'));
  const say = (next) => writeFileSync(join(dir, 'reply'), typeof next === 'string' ? next : JSON.stringify(next));
  say(reply);
  writeFileSync(join(dir, 'sent'), '');
  return {
    say,
    flags: ['--reviewer', `${name}=cmd:cat >> '${dir}/sent'; sleep ${seconds}; cat '${dir}/reply'`],
    bytesSent: () => readFileSync(join(dir, 'sent')).length,
  };
}

/** Stops the benchmark if what it timed was not the work that it meant to time. */
export function must(condition, what) {
  if (!condition) throw new Error(`The benchmark is void: expected ${what}.`);
}
