import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** What every reply reports having used, unless its step gives `usage`. */
export const USAGE = { input: 120, output: 30 };

/**
 * A model on loopback that speaks Anthropic Messages, OpenAI Responses, Chat Completions and Gemini, all streamed, and
 * keeps every request whole. It closes when the test ends.
 *
 * `script` is a step, a list of steps whose last repeats, or a function from a request and its index to a step:
 * - `{ text }`, with `cutOff: true` to end it at the token limit, or `drop: true` to break the connection after it
 * - `{ json }`: structured output, in the form that the request asked for
 * - `{ tool, input }`: a tool call. A string as `input` makes one of Codex's custom tool calls
 * - `{ status, message, headers }`: an error
 * - `{ hang: true }`: no response at all. The request's `closed` settles when the client has gone
 *
 * As a proxy it refuses everything. `strays` lists that, and any other request that was not for a model.
 */
export async function modelServer(script) {
  const requests = [];
  const strays = [];
  const steps = [script].flat();
  const server = createServer(async (incoming, response) => {
    const { url: path, headers } = incoming;
    const body = await readText(incoming).catch(() => '');
    const protocol = Object.keys(PROTOCOLS).find((name) => PROTOCOLS[name].path.test(path));
    if (!protocol || !body) {
      strays.push(path);
      return response.writeHead(404).end();
    }
    const closed = new Promise((resolve) => response.on('close', resolve));
    const request = { protocol, path, headers, body, json: JSON.parse(body), closed };
    const index = requests.push(request) - 1;
    const step = steps[Math.min(index, steps.length - 1)];
    respond(response, request, index, typeof step === 'function' ? await step(request, index) : step);
  });
  server.on('connect', ({ url }, socket) => {
    strays.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    strays,
    /** Every byte that the model was sent. */
    received: () => requests.map(({ body }) => body).join('\n'),
    close,
  };
}

function respond(response, request, index, step) {
  if (step.hang) return;
  if (step.status) {
    const error = { type: 'error', code: step.status, status: 'ERROR', message: step.message ?? 'Scripted failure' };
    response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
    response.end(JSON.stringify({ type: 'error', error }));
    return;
  }
  const reply = { id: `call_${index}`, usage: USAGE, ...step, ...(step.json && structured(request, step.json)) };
  const events = PROTOCOLS[request.protocol].events(reply, request);
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (step.drop) response.write(lines.slice(0, -1).join(''), () => response.destroy());
  else response.end(lines.join(''));
}

/** Claude Code, and the AI SDK for older Claude models, take structured output as a call of a tool. */
function structured(request, value) {
  const tool = request.json.tools?.find(({ name }) => name === 'StructuredOutput' || name === 'json');
  return tool ? { tool: tool.name, input: value } : { text: JSON.stringify(value) };
}

const PROTOCOLS = {
  anthropic: { path: /^\/[\w/]*messages(\?|$)/, events: anthropicEvents },
  responses: { path: /^\/[\w/]*responses$/, events: responsesEvents },
  chat: { path: /^\/[\w/]*chat\/completions$/, events: chatEvents },
  gemini: { path: /^\/.*:streamGenerateContent/, events: geminiEvents },
};

function anthropicEvents({ id, text, tool, input, cutOff, usage }, { json: { model } }) {
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model, content: [] };
  const block = tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' };
  const delta = tool ? { type: 'input_json_delta', partial_json: JSON.stringify(input) } : { type: 'text_delta', text };
  const reason = cutOff ? 'max_tokens' : tool ? 'tool_use' : 'end_turn';
  return [
    { type: 'message_start', message: { ...message, usage: { input_tokens: usage.input, output_tokens: 0 } } },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: reason }, usage: { output_tokens: usage.output } },
    { type: 'message_stop' },
  ];
}

function responsesEvents({ id, text, tool, input, cutOff, usage }, { json: { model } }) {
  const call = { id, call_id: id, name: tool, status: 'completed' };
  const item = !tool
    ? { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] }
    : typeof input === 'string'
      ? { type: 'custom_tool_call', ...call, input }
      : { type: 'function_call', ...call, arguments: JSON.stringify(input) };
  const response = { id: `resp_${id}`, created_at: 0, model };
  const ending = {
    usage: { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output },
    incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
  };
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.added', output_index: 0, item: tool ? item : { ...item, content: [] } },
    ...(tool ? [] : [{ type: 'response.output_text.delta', item_id: id, delta: text }]),
    { type: 'response.output_item.done', output_index: 0, item },
    { type: cutOff ? 'response.incomplete' : 'response.completed', response: { ...response, ...ending } },
  ];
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

function geminiEvents({ text, tool, input, cutOff, usage }) {
  const part = tool ? { functionCall: { name: tool, args: input } } : { text };
  return [
    { candidates: [{ content: { role: 'model', parts: [part] } }] },
    {
      candidates: [{ content: { role: 'model', parts: [{ text: '' }] }, finishReason: cutOff ? 'MAX_TOKENS' : 'STOP' }],
      usageMetadata: { promptTokenCount: usage.input, candidatesTokenCount: usage.output },
    },
  ];
}
