import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';

const text = '{"verdict":"approve","summary":"A mock reply.","findings":[]}';
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const item = { type: 'message', id: 'mock', role: 'assistant', content: [{ type: 'output_text', text }] };

/** The least that an agent CLI accepts as that reply, in each provider's protocol, by how the request's path ends. */
const EVENTS: Record<string, Record<string, unknown>[]> = {
  '/messages': [
    { type: 'message_start', message: { ...item, content: [], model: 'mock', usage } },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
  '/responses': [
    { type: 'response.output_item.done', output_index: 0, item },
    { type: 'response.completed', response: { id: 'mock', usage } },
  ],
  ':streamGenerateContent': [{ candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }] }],
};

/** A model on loopback that approves. As a proxy it refuses every host, so its clients can reach nothing else. */
export async function startMockModel(): Promise<{ url: string; bodies: string[]; close(): void }> {
  const bodies: string[] = [];
  const server = createServer(async (request, response) => {
    const events = EVENTS[/^\/[^?]*([/:]\w+)(?:\?|$)/.exec(request.url ?? '')?.[1] ?? ''];
    if (!events) return response.writeHead(404).end();
    bodies.push(await readText(request).catch(() => ''));
    const lines = events.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.join(''));
  });
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { url: `http://127.0.0.1:${port}`, bodies, close: () => server.close().closeAllConnections() };
}
