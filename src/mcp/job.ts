import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { GainsayError } from '../core/errors.js';
import { oneLine, shortened } from '../core/text.js';
import type { Order } from './perform.js';
import { failure, type Reply } from './reply.js';
import type { Work } from './tools.js';
import type { Report } from './worker.js';

/** Starts a process that runs `work`, with a channel to this one. */
export type StartWorker = () => ChildProcess;

/** One call's work. It has a process of its own, so git, which is synchronous, never holds the server up. */
export interface Job {
  id: string;
  order: Order;
  /** The call that would carry it on from the ledger, if this server were gone. */
  sequel: Work | null;
  /** Settles, and never rejects, once its processes have ended. */
  done: Promise<Reply>;
  /** One for each request that is waiting for it, and is told what has just happened. */
  watchers: Set<(news: string) => void>;
  /** What it is waiting for, in a line. */
  doing(): string;
  stop: AbortController;
}

/** A worker that is deep in git cannot hear that it should stop. */
const GRACE_MS = 5000;

const STOPPED = new GainsayError('interrupted', 'The work was stopped. What had arrived is recorded.');

/** The job begins once `turn` has settled. */
export function startJob(order: Order, turn: Promise<unknown>, startWorker: StartWorker): Job {
  const calling = new Set<string>();
  let idle = 'waiting for an earlier call to end';
  const stop = new AbortController();
  const job: Job = {
    id: randomBytes(3).toString('hex'),
    order,
    sequel: followUpCall(order),
    watchers: new Set(),
    doing: () => (calling.size > 0 ? shortened(oneLine(`waiting for ${[...calling].join('; ')}`), 200) : idle),
    stop,
    done: Promise.race([turn, once(stop.signal, 'abort')])
      .then(() => {
        if (stop.signal.aborted) throw STOPPED;
        idle = 'working';
        return supervise(startWorker(), order, stop.signal, hear);
      })
      .catch((error) => failure(error, order.tool)),
  };

  function hear(report: Exclude<Report, { kind: 'reply' }>): void {
    if (report.kind === 'run') {
      job.sequel = { tool: 'next', args: { case: report.case } };
      return;
    }
    if (report.kind === 'started') calling.add(report.name);
    if (report.kind === 'finished') calling.delete(report.name);
    const news = 'text' in report ? report.text : `${report.name}: ${'task' in report ? report.task : report.result}`;
    for (const watcher of job.watchers) watcher(shortened(oneLine(news), 200));
  }
  return job;
}

/** A workflow that is only starting has no sequel until its run is recorded. */
function followUpCall({ tool, args }: Order): Work | null {
  if (tool === 'review') return { tool, args: { ...args, fresh: undefined } };
  if (tool === 'gate') return { tool, args };
  return tool === 'next' || tool === 'submit' || tool === 'answer' ? { tool: 'next', args: { case: args.case } } : null;
}

async function supervise(
  worker: ChildProcess,
  order: Order,
  stop: AbortSignal,
  hear: (report: Exclude<Report, { kind: 'reply' }>) => void,
): Promise<Reply> {
  let reply: Reply | undefined;
  const dismiss = (): void => {
    if (worker.connected) worker.disconnect();
    setTimeout(() => worker.kill('SIGKILL'), GRACE_MS).unref();
  };
  stop.addEventListener('abort', dismiss);
  worker.on('message', (report: Report) => {
    if (report.kind !== 'reply') return hear(report);
    reply = report.reply;
    dismiss();
  });
  worker.send(order, () => {});
  const [code, signal] = await once(worker, 'exit');
  if (reply) return reply;
  if (stop.aborted) throw STOPPED;
  throw new GainsayError(
    'interrupted',
    `The process for this call ended (${signal ?? `code ${code}`}). What had arrived is recorded: make the call again to go on.`,
  );
}
