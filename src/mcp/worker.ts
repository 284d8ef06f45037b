import { counted, oneLine } from '../core/text.js';
import { maskData } from '../credentials/mask.js';
import type { Context, Progress } from '../workspace/workspace.js';
import { perform } from './perform.js';
import { errorReply, type Reply } from './reply.js';
import { inToolTerms } from './text/terms.js';
import type { JobCall } from './tools.js';

/** What a worker tells the server. `run` names the case with which `next` would resume it. */
export type WorkerReport = Progress | { kind: 'run'; case: string } | { kind: 'reply'; reply: Reply };

const WARNINGS_SHOWN = 5;

/** Runs one call for the server. The work stops if the channel closes, however the server ended. */
export async function runWorker({ config, signal }: Context): Promise<void> {
  if (!process.connected) return;
  const stop = new AbortController();
  process.once('disconnect', () => stop.abort());
  signal?.addEventListener('abort', () => process.connected && process.disconnect());
  // Everything reported reaches the host's model, so credentials are masked.
  const report = (message: WorkerReport): void => void process.send?.(maskData(message), () => {});
  const call = await new Promise<JobCall | undefined>((resolve) =>
    process.once('message', resolve).once('disconnect', resolve),
  );
  if (!call) return;

  const warnings = new Set<string>();
  const reply = await perform(call, {
    config,
    signal: stop.signal,
    onRun: (name) => report({ kind: 'run', case: name }),
    onProgress(progress) {
      if (progress.kind === 'warning') warnings.add(`Warning: ${inToolTerms(oneLine(progress.text), call.tool)}`);
      report(progress);
    },
  }).catch((error) => errorReply(error, call.tool));
  const more = warnings.size - WARNINGS_SHOWN;
  const warned = [
    ...[...warnings].slice(0, WARNINGS_SHOWN),
    ...(more > 0 ? [`And ${counted(more, 'more warning')}.`] : []),
  ];
  report({ kind: 'reply', reply: { ...reply, preface: [...warned, ...(reply.preface ?? [])] } });
}
