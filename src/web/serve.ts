import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { GainsayError, hasCode } from '../core/errors.js';
import { ensureConfigLoaded } from '../workspace/config.js';
import { type Context, openWorkspace } from '../workspace/workspace.js';
import { routesFor } from './routes.js';

const HOST = '127.0.0.1';
const USUAL_PORT = 4246;

/** Serves the pages on loopback until `signal` aborts. With no `port` it takes the usual one, or else any. */
export async function serve(options: Context & { port?: number | undefined }): Promise<{ url: string }> {
  const workspace = openWorkspace(options);
  await ensureConfigLoaded(workspace);
  const server = createServer(getRequestListener(routesFor(workspace).fetch));
  const { port } = options;
  await listen(server, port ?? USUAL_PORT).catch((error) => {
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    if (port === undefined) return listen(server, 0);
    const cause = hasCode(error, 'EACCES') ? 'is not yours to use' : 'is in use';
    throw new GainsayError(
      'port-unavailable',
      `Port ${port} ${cause}. Choose another, or drop --port to get a free one.`,
    );
  });
  workspace.signal?.addEventListener('abort', () => server.close().closeAllConnections());
  return { url: `http://${HOST}:${(server.address() as AddressInfo).port}/` };
}

async function listen(server: Server, port: number): Promise<void> {
  await once(server.listen(port, HOST), 'listening');
}
