import { fork } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { GainsayError } from '../core/errors.js';
import { oneLine, shortened } from '../core/text.js';
import { errorReply, type Reply } from './reply.js';
import type { JobCall } from './tools.js';
import type { WorkerReport } from './worker.js';

/** One call's work. It has a process of its own, so git, which is synchronous, never holds the server up. */
export interface Job {
  id: string;
  call: JobCall;
  /** The call that resumes it from the ledger, if this server has stopped. */
  resumeWith: JobCall | null;
  /** Settles, and never rejects, once its processes have ended. */
  done: Promise<Reply>;
  /** The progress callback of each request that is waiting for it. */
  watchers: Set<(news: string) => void>;
  /** What it is waiting for, in a line. */
  describe(): string;
  stop: AbortController;
}

/** A worker that is blocked in a git call cannot stop by itself, so it is killed after this long. */
const GRACE_MS = 5000;

const STOPPED = new GainsayError('interrupted', 'The work was stopped. What had arrived is recorded.');

/** The job begins once `earlierJobs` has settled. */
export function startJob(call: JobCall, earlierJobs: Promise<unknown>): Job {
  const calling = new Set<string>();
  let idle = 'waiting for an earlier call to end';
  const stop = new AbortController();
  const job: Job = {
    id: randomBytes(3).toString('hex'),
    call,
    resumeWith: callToResume(call),
    watchers: new Set(),
    describe: () => (calling.size > 0 ? shortened(oneLine(`waiting for ${[...calling].join('; ')}`), 200) : idle),
    stop,
    done: Promise.race([earlierJobs, once(stop.signal, 'abort')])
      .then(() => {
        if (stop.signal.aborted) throw STOPPED;
        idle = 'working';
        return runInWorker(call, stop.signal, onReport);
      })
      .catch((error) => errorReply(error, call.tool)),
  };

  function onReport(report: Exclude<WorkerReport, { kind: 'reply' }>): void {
    if (report.kind === 'run') {
      job.resumeWith = { tool: 'next', args: { case: report.case } };
      return;
    }
    if (report.kind === 'started') calling.add(report.name);
    if (report.kind === 'finished') calling.delete(report.name);
    const news = 'text' in report ? report.text : `${report.name}: ${'task' in report ? report.task : report.result}`;
    for (const watcher of job.watchers) watcher(shortened(oneLine(news), 200));
  }
  return job;
}

/** Null for a workflow that is only starting: it can be resumed once its run is recorded. */
function callToResume({ tool, args }: JobCall): JobCall | null {
  if (tool === 'review') return { tool, args: { ...args, fresh: undefined } };
  if (tool === 'gate') return { tool, args };
  return tool === 'next' || tool === 'submit' || tool === 'answer' ? { tool: 'next', args: { case: args.case } } : null;
}

/** Runs the server's own command line again with `--worker`, which leads to `runWorker`. */
async function runInWorker(
  call: JobCall,
  stop: AbortSignal,
  onReport: (report: Exclude<WorkerReport, { kind: 'reply' }>) => void,
): Promise<Reply> {
  const [, program = '', ...args] = process.argv;
  const worker = fork(program, [...args, '--worker'], { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  let reply: Reply | undefined;
  const stopWorker = (): void => {
    if (worker.connected) worker.disconnect();
    setTimeout(() => worker.kill('SIGKILL'), GRACE_MS).unref();
  };
  stop.addEventListener('abort', stopWorker);
  worker.on('message', (report: WorkerReport) => {
    if (report.kind !== 'reply') return onReport(report);
    reply = report.reply;
    stopWorker();
  });
  worker.send(call, () => {});
  const [code, signal] = await once(worker, 'exit');
  if (reply) return reply;
  if (stop.aborted) throw STOPPED;
  throw new GainsayError(
    'interrupted',
    `The process for this call ended (${signal ?? `code ${code}`}). What had arrived is recorded: make the call again to go on.`,
  );
}
