import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GainsayError } from '../core/errors.js';
import { listNamedPaths } from '../subjects/select.js';
import { type Job, startJob } from './job.js';
import { type JobCall, parseCall } from './tools.js';

export interface Jobs {
  /** The job that is running exactly this call, if there is one. */
  findRunning(call: JobCall): Job | undefined;
  /** Starts a job, or gives the job that is already doing exactly that. */
  start(call: JobCall): Job;
  /** The job that a ticket names, if this server has it and it was not stopped. */
  find(ticket: string): Job | undefined;
  /** Ends every job, and settles when their processes are gone. */
  close(): Promise<unknown>;
}

/** How many finished jobs can still be collected from memory. */
const KEPT = 100;

export function openJobs(): Jobs {
  const running = new Set<Job>();
  let finished: Job[] = [];
  const findRunning = (call: JobCall): Job | undefined =>
    [...running].find((job) => queueName(call) !== null && isLive(job) && isDeepStrictEqual(job.call, call));
  return {
    findRunning,
    start(call) {
      const same = findRunning(call);
      if (same) return same;
      const queue = queueName(call);
      const ahead = [...running].filter((job) => queue !== null && queueName(job.call) === queue);
      const job = startJob(call, Promise.all(ahead.map(({ done }) => done)));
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

/** Jobs in one queue run one after another, so a later one reuses the replies that an earlier one paid for. */
function queueName({ tool, args }: JobCall): string | null {
  if (tool === 'status' || tool === 'gate') return null;
  if (tool === 'review')
    return `review ${listNamedPaths(args)
      .map((path) => resolve(path))
      .sort()}`;
  return tool === 'respond' ? 'respond' : 'workflow';
}

/** A ticket holds the call that resumes the job, so it also works on a new server. */
export function jobTicket({ id, resumeWith }: Job): string {
  return resumeWith
    ? `${id}.${resumeWith.tool}.${Buffer.from(JSON.stringify(resumeWith.args)).toString('base64url')}`
    : id;
}

/** The call in a ticket comes from the client, so it is validated like any other. */
export function readTicket(ticket: string): JobCall {
  const [, tool = '', encoded = ''] = ticket.split('.');
  try {
    if (tool === 'review' || tool === 'gate' || tool === 'next')
      return parseCall(tool, JSON.parse(Buffer.from(encoded, 'base64url').toString())) as JobCall;
  } catch {
    // A mistyped ticket gets the error below.
  }
  throw new GainsayError(
    'unknown-job',
    'No such job is known. Give `job` exactly as it was given, or make the first call again: no recorded reply is paid for twice.',
  );
}
