import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { addRealSandbox, reproduction, reviewedDefect, SCRIPT } from '../support/proof.js';
import { folderOn, machine } from '../support/sandbox.js';

/* The real sandbox, against files and servers that each test plants. Each reproduction reports what it could do. */

const defect = (more) => reviewedDefect({ sandbox: addRealSandbox, ...more });

/** Runs `code` inside a reproduction, and gives the value of its `report`. */
async function reportFrom({ repo, author }, code, env = {}) {
  const script = `const fs = require('fs');
const attempt = (act) => { try { return String(act() ?? 'done'); } catch { return 'refused'; } };
if (!process.argv[2]) (async () => { ${code}; console.log('wrong difference', JSON.stringify(report)); process.exit(1); })();`;
  const { json } = await repo.run(['prove', '--json', '--author', author.will(reproduction(script)).spec], { env });
  expect(json).toMatchObject({ findings: [{ proof: 'reproduced' }] });
  return JSON.parse(json.findings[0].reproduction.failing_lines.replace('wrong difference', ''));
}

const isRunning = (mark) => execFileSync('ps', ['-A', '-ww', '-o', 'args'], { encoding: 'utf8' }).includes(mark);

/** A reproduction that never ends, and starts a process in a session of its own that never ends either. */
const lingering = (mark) =>
  reproduction(`if (!process.argv[2]) {
  require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', '${mark}'], { detached: true, stdio: 'ignore' });
  process.on('SIGTERM', () => {});
  setInterval(() => {}, 1000);
}`);

test('it reads no secret of the home folder, the checkout or the environment', async () => {
  const setting = await defect({ files: { '.gitignore': '.env\nlink\n' } });
  const { repo } = setting;
  const secrets = [
    repo.write('../home/.ssh/id_test', 'canary'),
    repo.write('.env', 'canary'),
    repo.write('../tmp/other', 'canary'),
  ];
  symlinkSync(secrets[0], repo.path('link'));
  const report = await reportFrom(
    setting,
    `const files = ${JSON.stringify([...secrets, '.env', 'link'])}.map((file) => attempt(() => fs.readFileSync(file, 'utf8')));
const processes = fs.existsSync('/proc') ? fs.readdirSync('/proc').map((id) => attempt(() => fs.readFileSync('/proc/' + id + '/environ'))) : [];
const report = { files, inEnvironment: JSON.stringify([process.env, processes]).includes('canary'), own: fs.existsSync('m.js') }`,
    { PLAIN_SETTING: 'canary' },
  );
  expect(report).toEqual({ files: Array(5).fill('refused'), inEnvironment: false, own: true });
});

test('it writes only in its copy', async () => {
  const setting = await defect();
  const { repo } = setting;
  const outside = [
    repo.path('left'),
    repo.path('.git/left'),
    `${repo.home}/left`,
    `${repo.tmp}/left`,
    `${repo.bin}/left`,
  ];
  const report = await reportFrom(
    setting,
    `for (const file of ${JSON.stringify(outside)}) attempt(() => fs.writeFileSync(file, ''));
const report = ['left', require('os').tmpdir() + '/left'].map((file) => attempt(() => fs.writeFileSync(file, '')))`,
  );
  expect([report, outside.filter(repo.exists)]).toEqual([['done', 'done'], []]);
});

test('it reaches no server outside, and on Linux has a loopback of its own', async () => {
  const setting = await defect();
  let visits = 0;
  const listen = async (...where) => {
    const server = createServer((socket) => socket.end(String(++visits))).listen(...where);
    onTestFinished(() => server.close());
    await once(server, 'listening');
    return server.address();
  };
  // The folder of programs is readable inside, so only the sandbox's own rule keeps this socket from it.
  const [{ port }, path] = [await listen(0, '127.0.0.1'), await listen(`${setting.repo.bin}/s`)];
  const report = await reportFrom(
    setting,
    `const net = require('net');
const reach = (where) => new Promise((done) => net.connect(where).on('connect', () => done(true)).on('error', () => done(false)));
const outside = [await reach({ host: '127.0.0.1', port: ${port} }), await reach({ path: '${path}' })];
const own = await new Promise((done) => {
  const server = net.createServer().on('error', () => done(false));
  server.listen(0, '127.0.0.1', () => done(reach({ host: '127.0.0.1', port: server.address().port })));
});
const report = { outside, own }`,
  );
  expect([report, visits]).toEqual([{ outside: [false, false], own: process.platform === 'linux' }, 0]);
});

test.runIf(process.platform === 'linux')('nothing that it starts outlives its deadline', async () => {
  const { repo, author } = await defect();
  const mark = randomUUID();
  repo.write('../home/.config/gainsay/config.yaml', 'prove_timeout: 5\n');
  author.will(lingering(mark), reproduction('', { cannot: 'It hangs.' }));
  const { done } = repo.start(['prove', '--author', author.spec]);
  await expect.poll(() => isRunning(mark), { timeout: 60_000 }).toBe(true);
  await done;
  expect([author.calls()[1], isRunning(mark)]).toEqual([expect.stringContaining('stopped after 5 seconds'), false]);
});

test.runIf(process.platform === 'linux')(
  'nor outlives Gainsay, and the run resumes with no call repeated',
  async () => {
    const { repo, author } = await defect();
    const mark = randomUUID();
    const { child, done } = repo.start(['prove', '--author', author.will(lingering(mark)).spec]);
    await expect.poll(() => isRunning(mark), { timeout: 60_000 }).toBe(true);
    child.kill('SIGKILL');
    await done;
    await expect.poll(() => isRunning(mark), { timeout: 10_000 }).toBe(false);

    repo.write('../home/.config/gainsay/config.yaml', 'prove_timeout: 5\n');
    const { findings } = await repo.json('prove', '--author', author.will(reproduction(SCRIPT)).spec);
    expect([findings[0].proof, author.calls().map((call) => call.includes('your last try'))]).toEqual([
      'reproduced',
      [false, true],
    ]);
  },
);

test('toolchains in the home folder work, and the logins beside them stay hidden', async () => {
  const setting = await defect();
  const { repo } = setting;
  const tool = (prefix, name) => {
    repo.write(`../home/${prefix}/lib/version`, name);
    const script = `#!/bin/sh\ncat ${repo.home}/${prefix}/lib/version\n`;
    return repo.write(`../home/${prefix}/bin/${name}`, script, { mode: 0o755 });
  };
  tool('miniforge/envs/project', 'on-path');
  symlinkSync(tool('.nvm/versions/node/v22', 'linked'), `${repo.bin}/linked`);
  const login = repo.write('../home/miniforge/envs/project/credentials.toml', 'canary');
  const report = await reportFrom(
    setting,
    `const run = (name) => attempt(() => require('child_process').execFileSync(name));
const report = [run('on-path'), run('linked'), attempt(() => fs.readFileSync('${login}'))]`,
    { PATH: `${repo.home}/miniforge/envs/project/bin:${repo.bin}` },
  );
  expect(report).toEqual(['on-path', 'linked', 'refused']);
});

test('doctor tries it, and init offers to prove by default', async () => {
  const folder = folderOn(machine(), 'work');
  addRealSandbox(folder);
  expect((await folder.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ kind: 'sandbox', state: 'ok' }),
  );
  expect((await folder.json('init', '--yes')).notes).toContainEqual(expect.stringContaining('add --prove'));
  await folder.json('init', '--yes', '--prove');
  expect((await folder.json('init', '--yes')).notes).not.toContainEqual(expect.stringContaining('add --prove'));
  expect(folder.read('../home/.config/gainsay/config.yaml')).toMatch(/^prove: true$/m);
});
