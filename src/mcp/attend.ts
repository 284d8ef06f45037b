import type { ServerContext } from '@modelcontextprotocol/server';
import type { Job } from './job.js';
import { jobTicket } from './jobs.js';
import type { Reply } from './reply.js';
import { callText } from './text/terms.js';

/** One request from the client. It may attend several jobs in turn, with questions between them. */
export interface Visit {
  signal: AbortSignal;
  /** When the client must have some reply, by `performance.now()`. */
  deadline: number;
  tell(message: string): void;
}

const HEARTBEAT_MS = 5000;

export function startVisit({ mcpReq: { signal, notify, _meta } }: ServerContext, waitSeconds: number): Visit {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return {
    signal,
    deadline: performance.now() + waitSeconds * 1000,
    tell(message) {
      if (progressToken === undefined || signal.aborted) return;
      // It fails only if the client has gone, which ends the server anyway.
      notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress, message } }).catch(
        () => {},
      );
    },
  };
}

/** The job's reply, or at the deadline how to collect it. Cancelling stops the job, unless another request awaits it. */
export async function attend(job: Job, { signal, deadline, tell }: Visit): Promise<Reply> {
  const heartbeat = setInterval(() => tell(job.doing()), HEARTBEAT_MS);
  let timer: NodeJS.Timeout | undefined;
  const left = new Promise<null>((resolve) => {
    timer = setTimeout(resolve, signal.aborted ? 0 : deadline - performance.now(), null);
    signal.addEventListener('abort', () => resolve(null));
  });
  job.watchers.add(tell);
  const reply = await Promise.race([job.done, left]);
  job.watchers.delete(tell);
  clearInterval(heartbeat);
  clearTimeout(timer);
  if (signal.aborted && job.watchers.size === 0) job.stop.abort();
  return (
    reply ?? {
      text: `Still running: ${job.doing()}. Change no file meanwhile.\nNext: call ${callText('wait', { job: jobTicket(job) })}.`,
    }
  );
}
