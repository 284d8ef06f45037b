import type { ServerContext } from '@modelcontextprotocol/server';
import type { Job } from './job.js';
import { jobTicket } from './jobs.js';
import type { Reply } from './reply.js';
import { callText } from './text/terms.js';

/** One request from the client. It may wait for several jobs in a row, with questions between them. */
export interface ClientRequest {
  signal: AbortSignal;
  /** When the client must have some reply, by `performance.now()`. */
  deadline: number;
  sendProgress(message: string): void;
}

const HEARTBEAT_MS = 5000;

export function startRequest({ mcpReq: { signal, notify, _meta } }: ServerContext, waitSeconds: number): ClientRequest {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return {
    signal,
    deadline: performance.now() + waitSeconds * 1000,
    sendProgress(message) {
      if (progressToken === undefined || signal.aborted) return;
      // It fails only if the client has gone, which ends the server anyway.
      notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
        () => {},
      );
    },
  };
}

/** Returns the job's reply or, at the deadline, a ticket for it. Cancelling stops a job that no other request awaits. */
export async function waitForJob(job: Job, { signal, deadline, sendProgress }: ClientRequest): Promise<Reply> {
  const heartbeat = setInterval(() => sendProgress(job.describe()), HEARTBEAT_MS);
  let timer: NodeJS.Timeout | undefined;
  const gaveUp = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, signal.aborted ? 0 : deadline - performance.now(), null);
    signal.addEventListener('abort', () => resolve(null));
  });
  job.watchers.add(sendProgress);
  const reply = await Promise.race([job.done, gaveUp]);
  job.watchers.delete(sendProgress);
  clearInterval(heartbeat);
  clearTimeout(timer);
  if (signal.aborted && job.watchers.size === 0) job.stop.abort();
  return (
    reply ?? {
      text: `Still running: ${job.describe()}. Change no file meanwhile.\nNext: call ${callText('wait', { job: jobTicket(job) })}.`,
    }
  );
}
