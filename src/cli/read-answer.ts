import { createInterface } from 'node:readline';
import { interruption } from './output.js';

/** A pause this long after a line ends the answer. Lines that are pasted together come faster, and stay together. */
const PASTE_MS = 30;

/** What the person types, or null if they end the input or press Ctrl-C. */
export function readAnswer(prompt: string): Promise<string | null> {
  const reader = createInterface({ input: process.stdin, output: process.stdout, prompt, signal: interruption.signal });
  const lines: string[] = [];
  let timer: NodeJS.Timeout | undefined;
  reader.on('SIGINT', () => interruption.abort());
  reader.on('line', (line) => {
    lines.push(line);
    clearTimeout(timer);
    timer = setTimeout(() => reader.line === '' && reader.close(), PASTE_MS);
  });
  reader.prompt();
  return new Promise((resolve) => reader.on('close', () => resolve(lines.length > 0 ? lines.join('\n') : null)));
}
