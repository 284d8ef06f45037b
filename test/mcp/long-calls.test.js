import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test, vi } from 'vitest';
import { approve, model, shell } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { hosting } from '../workflows/consult/hosting.js';
import { reply } from '../workflows/consult/script.js';
import { configure, connect } from './client.js';

const IMPATIENT = { flags: ['--wait', '0.2'] };
const PLAN = { file: 'plan.md' };
const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 50 });

/** A model that answers only once it is released. `ended` is about its latest call. */
function held(repo, answer) {
  const [pid, gate] = ['held.pid', 'released'].map((name) => join(repo.base, name));
  const file = repo.write(join(repo.base, 'held-reply'), typeof answer === 'string' ? answer : JSON.stringify(answer));
  const scripted = model(
    repo,
    'slow',
    shell(`echo $$ > ${pid}; until [ -e ${gate} ]; do sleep 0.05; done; cat ${file}`),
  );
  return {
    ...scripted,
    started: () => until(() => existsSync(pid) && readFileSync(pid, 'utf8') !== ''),
    release: () => repo.write(gate, ''),
    // A killed process can still be signalled until init has reaped it.
    ended: () => until(() => !isAlive(Number(readFileSync(pid, 'utf8')))),
  };
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A panel of one quick model and one held one. `halfway` waits for the quick one's review to be recorded. */
function panel() {
  const repo = repository({ 'plan.md': '# Export\n\nStream the rows.\n' });
  const [quick, slow] = [model(repo, 'quick', approve()), held(repo, approve())];
  configure(repo, { quick, slow });
  const halfway = async () => {
    await slow.started();
    await until(async () => (await repo.json('status', 'plan')).rounds[0].reviews[0].verdict === 'approve');
  };
  return { repo, quick, slow, halfway, paid: () => [quick.calls().length, slow.calls().length] };
}

async function collected({ call }, result) {
  let last = result;
  while (last.next?.tool === 'wait') last = await call('wait', last.next.args);
  return last;
}

test('a review outlasts its call and is collected, however often it is asked for', async () => {
  const { repo, slow, halfway, paid } = panel();
  const server = await connect(repo, IMPATIENT);
  const first = await server.call('review', PLAN);
  await halfway();
  const again = await server.call('review', PLAN);
  const worded = await server.call('review', { file: './plan.md' });
  expect(again.next).toEqual(first.next);
  expect(worded.text).toContain('Still running: waiting for an earlier call to end');
  expect((await server.call('wait', first.next.args)).text).toContain('Still running: waiting for slow.');
  expect((await collected(server, await server.call('gate', PLAN))).text).toContain('Gate: closed');

  slow.release();
  expect((await collected(server, first)).text).toContain('Outcome: approved');
  expect((await collected(server, worded)).text).toContain('nobody was called');
  expect((await server.call('wait', first.next.args)).text).toContain('Outcome: approved');
  expect(paid()).toEqual([1, 1]);
});

test('after a kill, a new server collects it and calls only who had not answered', async () => {
  const { repo, slow, halfway, paid } = panel();
  const killed = await connect(repo, IMPATIENT);
  const started = await killed.call('review', { ...PLAN, fresh: true });
  await halfway();
  process.kill(killed.pid, 'SIGKILL');
  await slow.ended();

  slow.release();
  expect((await collected(await connect(repo), started)).text).toContain('Outcome: approved. Case plan, round 1.');
  expect(paid()).toEqual([1, 2]);
});

test('cancelling ends the reviewers, and keeps what arrived', async () => {
  const { repo, slow, halfway, paid } = panel();
  const { call } = await connect(repo, { flags: ['--wait', '600'] });
  const cancel = new AbortController();
  const cancelled = expect(call('review', PLAN, { signal: cancel.signal })).rejects.toThrow();
  await halfway();
  cancel.abort();
  await cancelled;
  await slow.ended();

  slow.release();
  expect((await call('review', PLAN)).text).toContain('Outcome: approved');
  expect(paid()).toEqual([1, 2]);
});

test('a job that nobody is waiting for can be stopped, and taken up again', async () => {
  const { repo, slow, halfway, paid } = panel();
  const server = await connect(repo, IMPATIENT);
  const started = await server.call('review', PLAN);
  await halfway();
  await server.call('wait', { ...started.next.args, cancel: true });
  await slow.ended();

  slow.release();
  expect((await collected(server, started)).text).toContain('Outcome: approved');
  expect(paid()).toEqual([1, 2]);
});

test('closing the input ends the server and its children, and only protocol was written', async () => {
  const { repo, slow } = panel();
  const server = spawn(process.execPath, [join(inject('dist'), 'cli.js'), 'mcp', ...IMPATIENT.flags], {
    cwd: repo.dir,
    env: repo.env,
  });
  let output = '';
  for (const stream of [server.stdout, server.stderr]) stream.on('data', (chunk) => (output += chunk));
  const send = (id, method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`);
  send(1, 'initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } });
  send(2, 'tools/call', { name: 'review', arguments: PLAN });
  await slow.started();
  await until(() => output.includes('Still running'));

  server.stdin.end();
  expect(await once(server, 'close')).toEqual([0, null]);
  await slow.ended();
  const ids = output.split('\n').flatMap((line) => (line ? JSON.parse(line).id : []));
  expect(ids).toEqual([1, 2]);
});

test('while git works, the server answers and sends progress', async () => {
  const { repo, slow } = panel();
  const { client, call } = await connect(repo, { flags: ['--wait', '600'] });
  const [link, free] = [join(repo.bin, 'git'), join(repo.base, 'free')];
  const git = realpathSync(link);
  rmSync(link);
  repo.write(link, `#!/bin/sh\nuntil [ -e ${free} ]; do sleep 0.05; done\nexec ${git} "$@"\n`, { mode: 0o755 });
  const progress = [];
  const reviewing = call('review', PLAN, { onprogress: ({ message }) => progress.push(message) });
  await until(() => progress.length > 0);
  await client.ping();
  expect(progress[0]).toBe('working');

  repo.write(free, '');
  slow.release();
  expect((await reviewing).text).toContain('Outcome: approved');
});

test("a workflow's review is collected once, by `wait` or `next`, and across a restart", async () => {
  const it = hosting();
  const { repo } = it;
  const slow = held(repo, reply(5, 'APPROVED'));
  configure(repo, { slow });
  await it.run(['consult', 'Add CSV export']);
  const gate = await it.work();

  const first = await connect(repo, IMPATIENT);
  const answered = await first.call('answer', { case: gate.case, step: gate.step.id, text: '1' });
  await slow.started();
  await first.client.close();
  await slow.ended();

  const second = await connect(repo, IMPATIENT);
  const waiting = await second.call('wait', answered.next.args);
  const asked = await second.call('next', { case: 'add-csv-export' });
  slow.release();
  for (const one of [waiting, asked]) expect((await collected(second, one)).text).toContain('Done: consult has ended,');
  expect(slow.calls()).toHaveLength(2);
});
