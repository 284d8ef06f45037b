import { counted, oneLine } from '../core/text.js';
import { maskData } from '../credentials/mask.js';
import type { Context, Progress } from '../workspace/workspace.js';
import { type Order, perform } from './perform.js';
import { failure, type Reply } from './reply.js';
import { inToolTerms } from './text/terms.js';

/** What a worker tells the server. `run` names the case with which `next` would carry its work on. */
export type Report = Progress | { kind: 'run'; case: string } | { kind: 'reply'; reply: Reply };

const WARNINGS_SHOWN = 5;

/** Does one order from the server. The loss of the channel, however the server ends, stops the work. */
export async function work({ config, signal }: Context): Promise<void> {
  if (!process.connected) return;
  const stop = new AbortController();
  process.once('disconnect', () => stop.abort());
  signal?.addEventListener('abort', () => process.connected && process.disconnect());
  // All that is reported ends up with the host's model.
  const report = (message: Report): void => void process.send?.(maskData(message), () => {});
  const order = await new Promise<Order | undefined>((resolve) =>
    process.once('message', resolve).once('disconnect', resolve),
  );
  if (!order) return;

  const warnings = new Set<string>();
  const reply = await perform(order, {
    config,
    signal: stop.signal,
    onRun: (name) => report({ kind: 'run', case: name }),
    onProgress(progress) {
      if (progress.kind === 'warning') warnings.add(`Warning: ${inToolTerms(oneLine(progress.text), order.tool)}`);
      report(progress);
    },
  }).catch((error) => failure(error, order.tool));
  const more = warnings.size - WARNINGS_SHOWN;
  const warned = [
    ...[...warnings].slice(0, WARNINGS_SHOWN),
    ...(more > 0 ? [`And ${counted(more, 'more warning')}.`] : []),
  ];
  report({ kind: 'reply', reply: { ...reply, preface: [...warned, ...(reply.preface ?? [])] } });
}
