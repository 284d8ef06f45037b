import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GainsayError } from '../core/errors.js';
import { type Job, type StartWorker, startJob } from './job.js';
import type { Order } from './perform.js';
import { parseCall, type Work } from './tools.js';

export interface Jobs {
  /** The job that is doing exactly this, if there is one. */
  doing(order: Order): Job | undefined;
  /** Starts an order, or gives the job that is already doing exactly that. */
  take(order: Order): Job;
  /** The job that a ticket names, if this server has it and it was not cut short. */
  find(ticket: string): Job | undefined;
  /** Ends every job, and settles when their processes are gone. */
  close(): Promise<unknown>;
}

/** How many finished jobs can still be collected from memory. */
const KEPT = 100;

export function openJobs(startWorker: StartWorker): Jobs {
  const running = new Set<Job>();
  let finished: Job[] = [];
  const doing = (order: Order): Job | undefined =>
    [...running].find((job) => queueName(order) !== null && isLive(job) && isDeepStrictEqual(job.order, order));
  return {
    doing,
    take(order) {
      const same = doing(order);
      if (same) return same;
      const lane = queueName(order);
      const ahead = [...running].filter((job) => lane !== null && queueName(job.order) === lane);
      const job = startJob(order, Promise.all(ahead.map(({ done }) => done)), startWorker);
      running.add(job);
      void job.done.then(({ error }) => {
        running.delete(job);
        if (error?.code !== 'interrupted') finished = [job, ...finished].slice(0, KEPT);
      });
      return job;
    },
    find: (ticket) => [...running, ...finished].find((job) => isLive(job) && job.id === ticket.split('.')[0]),
    close() {
      for (const { stop } of running) stop.abort();
      return Promise.all([...running].map(({ done }) => done));
    },
  };
}

function isLive({ stop }: Job): boolean {
  return !stop.signal.aborted;
}

/** Jobs in one lane take turns, so the later one finds in the ledger what the earlier one has paid for. */
function queueName({ tool, args }: Order): string | null {
  if (tool === 'status' || tool === 'gate') return null;
  if (tool === 'review') return `review ${args.file === undefined ? '' : resolve(args.file)}`;
  return tool === 'respond' ? 'respond' : 'workflow';
}

/** A ticket carries the job's sequel, so a later server can honour it with nothing stored. */
export function jobTicket({ id, sequel }: Job): string {
  return sequel ? `${id}.${sequel.tool}.${Buffer.from(JSON.stringify(sequel.args)).toString('base64url')}` : id;
}

/** What a ticket holds is checked like any other call. */
export function sequelIn(ticket: string): Work {
  const [, tool = '', encoded = ''] = ticket.split('.');
  try {
    if (tool === 'review' || tool === 'gate' || tool === 'next')
      return parseCall(tool, JSON.parse(Buffer.from(encoded, 'base64url').toString())) as Work;
  } catch {
    // A mistyped ticket is as unknown as any other.
  }
  throw new GainsayError(
    'unknown-job',
    'No such job is known. Give `job` exactly as it was given, or make the first call again: no recorded reply is paid for twice.',
  );
}
