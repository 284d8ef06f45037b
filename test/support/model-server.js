import { onTestFinished } from 'vitest';
import { PROTOCOLS } from '../../src/agents/mock/protocols.ts';
import { startMockModel } from '../../src/agents/mock/server.ts';

/** What every reply reports having used, unless its step gives `usage`. */
export const USAGE = { input: 120, output: 30 };

/**
 * The mock model of `doctor --isolation`, with a script, faults and Chat Completions added. It closes when the test ends.
 *
 * `script` is a step, a list of steps whose last repeats, or a function from a request and its index to a step:
 * - `{ text }`, with `cutOff: true` to end it at the token limit, or `drop: true` to break the connection after it
 * - `{ json }`: structured output, in the form that the request asked for
 * - `{ tool, input }`: a tool call. For Codex, a string as `input` makes a custom one, and `namespace` names a server
 * - `{ status, message, headers }`: an error
 * - `{ hang: true }`: no response at all. The request's `closed` settles when the client has gone
 *
 * As a proxy it refuses everything. `strays` lists that, and any other request that was not for a model.
 */
export async function modelServer(script) {
  const steps = [script].flat();
  const chat = { path: /^\/[\w/]*chat\/completions$/, events: chatEvents };
  const server = await startMockModel(
    async (exchange) => {
      const step = steps[Math.min(exchange.index, steps.length - 1)];
      respond(exchange, typeof step === 'function' ? await step(exchange.request, exchange.index) : step);
    },
    { ...PROTOCOLS, chat },
  );
  onTestFinished(server.close);
  return server;
}

function respond({ request, index, response, stream }, step) {
  if (step.hang) return;
  if (step.status) {
    const error = { type: 'error', code: step.status, status: 'ERROR', message: step.message ?? 'Scripted failure' };
    response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
    response.end(JSON.stringify({ type: 'error', error }));
    return;
  }
  const events = stream({
    id: `call_${index}`,
    usage: USAGE,
    ...step,
    ...(step.json && structured(request, step.json)),
  });
  if (step.drop) response.write(events.slice(0, -1).join(''), () => response.destroy());
  else response.end(events.join(''));
}

/** Claude Code, and the AI SDK for older Claude models, take structured output as a call of a tool. */
function structured(request, value) {
  const tool = request.json.tools?.find(({ name }) => name === 'StructuredOutput' || name === 'json');
  return tool ? { tool: tool.name, input: value } : { text: JSON.stringify(value) };
}

function chatEvents({ id, text, tool, input, cutOff, usage }) {
  const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
  const reason = cutOff ? 'length' : tool ? 'tool_calls' : 'stop';
  return [
    {
      id,
      choices: [{ index: 0, delta: { role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) } }],
    },
    {
      id,
      choices: [{ index: 0, delta: {}, finish_reason: reason }],
      usage: { prompt_tokens: usage.input, completion_tokens: usage.output, cost: usage.cost },
    },
  ];
}
