import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { runReused, startFresh } from './command.js';

const WINDOWS = process.platform === 'win32';
const TOOLS = ['git', 'sh', 'bash', 'cat', 'sleep', 'env', 'ls', 'rm', 'touch', 'chmod', 'sed', 'grep', 'uname'];

/** The temporary folders of the test that is running. */
export const foldersInUse = new Set();

export function removeAfterTest(folder) {
  foldersInUse.add(folder);
  onTestFinished(() => {
    foldersInUse.delete(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  });
}

/** A temporary folder that is removed when the test ends. */
export function temporaryFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gainsay-test-')));
  removeAfterTest(folder);
  return folder;
}

/** Where a program is on the real PATH. */
export function programPath(name) {
  return process.env.PATH.split(delimiter)
    .map((folder) => join(folder, WINDOWS ? `${name}.exe` : name))
    .find(existsSync);
}

/** The variables that make the command kill itself at `point`, such as "after renameSync spec.json". */
export function dyingAt(point) {
  return { NODE_OPTIONS: `--import=${new URL('./die.js', import.meta.url)}`, DIE_AT: point };
}

/** A machine of the test's own: an empty home, and a PATH with a few tools and no agent. */
export function machine() {
  const base = temporaryFolder();
  const [home, bin, tmp] = ['home', 'bin', 'tmp'].map((name) => join(base, name));
  for (const folder of [home, bin, tmp]) mkdirSync(folder);
  if (WINDOWS) {
    // A program there finds its libraries beside itself, so it cannot be linked into another folder.
    const folders = new Set([bin, ...[process.execPath, ...TOOLS.map(programPath)].map((file) => dirname(file))]);
    const { SystemRoot, ComSpec, PATHEXT } = process.env;
    const PATH = [...folders, join(SystemRoot, 'System32')].join(delimiter);
    const places = { PATH, HOME: home, USERPROFILE: home, TMPDIR: tmp, TEMP: tmp, TMP: tmp };
    return { base, home, bin, tmp, env: { ...places, SystemRoot, ComSpec, PATHEXT, GIT_CONFIG_NOSYSTEM: '1' } };
  }
  symlinkSync(process.execPath, join(bin, 'node'));
  for (const tool of TOOLS) symlinkSync(programPath(tool), join(bin, tool));
  // No test cuts the power, so git need not wait for the disk.
  const env = { PATH: bin, HOME: home, TMPDIR: tmp, GIT_CONFIG_NOSYSTEM: '1', GIT_TEST_FSYNC: '0' };
  return { base, home, bin, tmp, env };
}

/** A folder on `host`, with the means to edit it and to run git and the built command in it. */
export function folderOn(host, name) {
  const dir = resolve(host.base, name);
  mkdirSync(dir, { recursive: true });
  const here = (options) => ({ ...options, cwd: dir, env: { ...host.env, ...options?.env } });
  const folder = {
    ...host,
    dir,
    path: (file) => resolve(dir, file),
    exists: (file) => existsSync(resolve(dir, file)),
    read: (file) => readFileSync(resolve(dir, file), 'utf8'),
    write(file, content, options) {
      mkdirSync(dirname(resolve(dir, file)), { recursive: true });
      writeFileSync(resolve(dir, file), content, options);
      return resolve(dir, file);
    },
    git(...args) {
      const settings = ['user.name=Test', 'user.email=test@example.com', 'maintenance.auto=false'];
      return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
        cwd: dir,
        env: host.env,
        encoding: 'utf8',
        stdio: 'pipe',
      }).trimEnd();
    },
    commit(files = {}, message = 'Work') {
      for (const [file, content] of Object.entries(files)) folder.write(file, content);
      folder.git('add', '-A');
      folder.git('commit', '-qm', message);
    },
    /** Starts the command. `done` gives its exit code, its output, and `json` if it was asked for. */
    start: (args, options) => startFresh(args, here(options)),
    /** Runs the command to its end. */
    run(args, options) {
      // Node reads its own variables only as it starts, and Octokit spaces out all the writes of one process.
      const needsFresh =
        Object.keys(here(options).env).some((name) => name.startsWith('NODE_')) || args.includes('--pr');
      return needsFresh ? folder.start(args, options).done : runReused(args, here(options));
    },
    gainsay: (...args) => folder.run(args),
    /** Runs the command with `--json`, and gives the object with the exit code added as `code`. */
    async json(...args) {
      const { json, code, stderr } = await folder.run([...args, '--json']);
      return { ...json, code, stderr };
    },
    at: (other) => folderOn(host, resolve(dir, other)),
  };
  return folder;
}

/** A folder outside any repository. */
export function plainFolder() {
  return folderOn(machine(), 'work');
}

/** A repository on `main`, with `files` as its first commit, or with no commit. */
export function repository(files) {
  const repo = plainFolder();
  // Git's template is a dozen sample hooks, which would be written and removed for every test.
  repo.git('init', '-q', '-b', 'main', '--template=');
  mkdirSync(repo.path('.git/hooks'));
  if (files) repo.commit(files, 'Start');
  return repo;
}
