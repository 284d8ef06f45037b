import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import * as z from 'zod';
import { parseJson } from '../clis/output.js';
import { PROTOCOLS, type Protocol, type Reply } from './protocols.js';

interface MockRequest {
  protocol: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  json: Record<string, unknown>;
  /** Settles when the client has gone. */
  closed: Promise<unknown>;
}

interface Exchange {
  request: MockRequest;
  index: number;
  response: ServerResponse;
  /** Starts the response, and gives the server-sent events that make `reply` in the request's protocol. */
  stream(reply: Reply): string[];
}

export interface MockModel {
  url: string;
  /** Each request for a model, whole: a canary cannot be missed in a part that was cut. */
  requests: MockRequest[];
  /** Whatever else was asked for, and refused. */
  strays: string[];
  /** Every byte that the model was sent. */
  received(): string;
  close(): void;
}

/** A model on loopback. As a proxy it refuses every host, so a client that has it as its proxy reaches nothing else. */
export async function startMockModel(
  answer: (exchange: Exchange) => unknown,
  protocols: Record<string, Protocol> = PROTOCOLS,
): Promise<MockModel> {
  const requests: MockRequest[] = [];
  const strays: string[] = [];
  const server = createServer(async (incoming, response) => {
    const { url: path = '', headers } = incoming;
    const body = await readText(incoming).catch(() => '');
    const json = parseJson(z.looseObject({}), body);
    const found = Object.entries(protocols).find(([, protocol]) => protocol.path.test(path));
    if (!found || !json) {
      strays.push(path);
      response.writeHead(404).end();
      return;
    }
    const [protocol, { events }] = found;
    const closed = new Promise((resolve) => response.on('close', resolve));
    const request = { protocol, path, headers, body, json, closed };
    const stream = (reply: Reply): string[] => {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return events(reply, json.model).map(
        (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
      );
    };
    await answer({ request, index: requests.push(request) - 1, response, stream });
  });
  server.on('connect', ({ url = '' }, socket) => {
    strays.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    strays,
    received: () => requests.map(({ body }) => body).join('\n'),
    close: () => server.close().closeAllConnections(),
  };
}
