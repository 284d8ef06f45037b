import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { PROTOCOLS } from './model-protocols.js';

/** What every reply reports having used, unless its step gives `usage`. */
export const USAGE = { input: 120, output: 30 };

/**
 * A model on loopback that follows a script, in any provider's protocol. It closes when the test ends.
 *
 * `script` is a step, a list of steps whose last repeats, or a function from a request and its index to a step:
 * - `{ text }`, with `cutOff: true` to end it at the token limit, or `drop: true` to break the connection after it
 *   With `refused: true` it is a refusal, and `thenEvent` replaces its ending with that event
 * - `{ json }`: structured output, in the form that the request asked for
 * - `{ tool, input }`: a tool call. For Codex, a string as `input` makes a custom one, and `namespace` names a server
 * - `{ status, message, headers, details }`: an error
 * - `{ hang: true }`: no response at all. The request's `closed` settles when the client has gone
 *
 * As a proxy it refuses everything. `strays` lists that, and any other request that was not for a model.
 */
export async function modelServer(script, { ollamaVersion = '0.20.0' } = {}) {
  const steps = [script].flat();
  const [requests, strays] = [[], []];
  const server = createServer(async (incoming, response) => {
    const { url: path, headers } = incoming;
    const body = await readText(incoming).catch(() => '');
    if (path === '/api/version') return response.end(JSON.stringify({ version: ollamaVersion }));
    const protocol = Object.keys(PROTOCOLS).find((name) => PROTOCOLS[name].path.test(path));
    if (!protocol || !body.startsWith('{')) {
      strays.push(path);
      return response.writeHead(404).end();
    }
    const closed = new Promise((resolve) => response.on('close', resolve));
    const request = { protocol, path, headers, body, json: JSON.parse(body), closed };
    const index = requests.push(request) - 1;
    const step = steps[Math.min(index, steps.length - 1)];
    respond({ request, index, response }, typeof step === 'function' ? await step(request, index) : step);
  });
  server.on('connect', ({ url }, socket) => {
    strays.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const received = () => requests.map(({ body }) => body).join('\n');
  return { url: `http://127.0.0.1:${server.address().port}`, requests, strays, received, close };
}

function respond({ request, index, response }, step) {
  if (step.hang) return;
  if (step.status) {
    const error = { type: 'error', code: step.status, status: 'ERROR', message: step.message ?? 'Scripted failure' };
    response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
    const body =
      request.protocol === 'ollama'
        ? { error: error.message }
        : { type: 'error', error: { ...error, details: step.details } };
    response.end(JSON.stringify(body));
    return;
  }
  const reply = { id: `call_${index}`, usage: USAGE, ...step, ...(step.json && structured(request, step.json)) };
  const whole = PROTOCOLS[request.protocol].events(reply, request.json.model);
  const events = (step.thenEvent ? [...whole.slice(0, -1), step.thenEvent] : whole).map((event) =>
    request.protocol === 'ollama'
      ? `${JSON.stringify(event)}\n`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (step.drop) response.write(events.slice(0, -1).join(''), () => response.destroy());
  else response.end(events.join(''));
}

/** Claude Code, and the AI SDK for older Claude models, take structured output as a call of a tool. */
function structured(request, value) {
  const tool = request.json.tools?.find(({ name }) => name === 'StructuredOutput' || name === 'json');
  return tool ? { tool: tool.name, input: value } : { text: JSON.stringify(value) };
}
