import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, inject, onTestFinished } from 'vitest';

/** Writes the user's own configuration, with these scripted models as the panel. */
export function configure(folder, models, more = {}) {
  const reviewers = Object.fromEntries(Object.entries(models).map(([name, { command }]) => [name, command]));
  const panel = Object.keys(models).length > 0 ? Object.keys(models) : undefined;
  folder.write(join(folder.home, '.config/gainsay/config.yaml'), JSON.stringify({ reviewers, panel, ...more }));
}

/** The first call that a result's last line names. */
function nextCall(text) {
  const [, tool, args] = /`(\w+)` with (\{.*?\})(?=[.,:](?: |$))/.exec(text.split('\n').at(-1)) ?? [];
  return tool ? { tool, args: JSON.parse(args) } : null;
}

/**
 * The official client, connected to a server in `folder`. `person` answers forms, and without one the client has none.
 * Anything on the server's output that is not protocol fails the test.
 */
export async function connect(folder, { flags = [], person, modern = false } = {}) {
  const client = new Client(
    { name: 'test', version: '1' },
    {
      capabilities: person ? { elicitation: { form: {} } } : {},
      ...(modern && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  );
  if (person) client.setRequestHandler('elicitation/create', ({ params }) => person(params));
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(inject('dist'), 'cli.js'), 'mcp', ...flags],
    cwd: folder.dir,
    env: folder.env,
  });
  const faults = [];
  client.onerror = ({ message }) => faults.push(message);
  await client.connect(transport);
  onTestFinished(async () => {
    await client.close();
    expect(faults.filter((fault) => !fault.includes('unknown token'))).toEqual([]);
  });

  /** Gives the result's text, its error code if it has one, and the call that it says to make next. */
  async function call(name, args = {}, options = {}) {
    const { content, isError } = await client.callTool({ name, arguments: args }, options);
    const [{ text }] = content;
    return { text, error: isError ? (/^Error \(([\w-]+)\)/.exec(text)?.[1] ?? text) : null, next: nextCall(text) };
  }
  return { client, call, pid: transport.pid };
}

/** An agent that follows results: `submit` and `answer` make the call that the last good result named. */
export function host(server) {
  let pending;
  async function call(tool, args) {
    const result = await server.call(tool, args);
    if (!result.error) pending = result.next;
    return result;
  }
  const follow = (tool, args) => {
    expect(pending.tool).toBe(tool);
    return call(tool, { ...pending.args, ...args });
  };
  return { call, submit: (result) => follow('submit', { result }), answer: (text) => follow('answer', { text }) };
}

/** The people's answers in the ledger of the repository at `folder`, sorted by their words. */
export function decisionsIn(folder) {
  return folder
    .git('ls-tree', '-r', '--format=%(objectname) %(path)', 'refs/gainsay/ledger')
    .split('\n')
    .filter((line) => line.endsWith('.json'))
    .map((line) => JSON.parse(folder.git('cat-file', 'blob', line.split(' ')[0])))
    .filter(({ doer }) => doer?.kind === 'person')
    .map(({ result }) => result)
    .sort((a, b) => a.words.localeCompare(b.words));
}
