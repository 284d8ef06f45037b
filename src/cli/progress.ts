import { oneLine, printable, shortened } from '../core/text.js';
import type { Progress } from '../workspace/workspace.js';
import { isLive, paint } from './output.js';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;

/** Shows progress on stderr: a line for each event, and on a terminal a live line for each call under way. */
export function progressPrinter(): (progress: Progress) => void {
  const stream = process.stderr;
  const live = isLive(stream);
  const running = new Map<string, { task: string; since: number }>();
  let [drawn, timer] = [0, undefined as NodeJS.Timeout | undefined];
  const seconds = (since: number): string => `${Math.round((Date.now() - since) / 1000)} s`;

  function draw(above = ''): void {
    const frame = FRAMES[Math.floor(Date.now() / FRAME_MS) % FRAMES.length];
    const lines = [...(live ? running : [])].map(([name, { task, since }]) => {
      const line = shortened(oneLine(`${name}: ${task} (${seconds(since)})`), (stream.columns || 80) - 3);
      return `${paint('cyan', frame ?? '', stream)} ${line}\n`;
    });
    stream.write(`${drawn > 0 ? `\x1b[${drawn}F\x1b[J` : ''}${above}${lines.join('')}`);
    drawn = lines.length;
    clearTimeout(timer);
    if (drawn > 0) timer = setTimeout(draw, FRAME_MS).unref();
  }

  return (progress) => {
    if (progress.kind === 'note') draw(`${printable(progress.text)}\n`);
    else if (progress.kind === 'warning') draw(`${paint('yellow', 'Warning:', stream)} ${oneLine(progress.text)}\n`);
    else if (progress.kind === 'started') {
      running.set(progress.name, { task: progress.task, since: Date.now() });
      draw(live ? '' : `${oneLine(`${progress.name}: ${progress.task}`)}\n`);
    } else {
      const { name, result, detail } = progress;
      const took = seconds(running.get(name)?.since ?? Date.now());
      running.delete(name);
      const line =
        result === 'none'
          ? `${name}: no answer after ${took}`
          : `${name}: ${result} after ${took}${detail && `, ${detail}`}`;
      draw(`${paint('dim', oneLine(line), stream)}\n`);
    }
  };
}
