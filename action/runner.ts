// How a step talks to the GitHub Actions runner.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

/** The runner drops a summary of more than 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 300_000;

export type Level = 'error' | 'warning' | 'notice';

/** A variable that the runner sets for every step. */
export function readVariable(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set. This runs only as a step of a GitHub workflow.`);
  return value;
}

export function annotate(level: Level, message: string, properties: Record<string, string | number | null> = {}): void {
  const pairs = Object.entries({ title: 'Gainsay', ...properties })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${String(value).replace(/[%\r\n:,]/g, encodeURIComponent)}`);
  console.log(`::${level} ${pairs.join(',')}::${message.replace(/[%\r\n]/g, encodeURIComponent)}`);
}

/** Logs text that the runner must not take for commands, such as a stranger's file names. */
export function log(text: string): void {
  const token = randomUUID();
  console.log(`::stop-commands::${token}\n${text.trim()}\n::${token}::`);
}

export function setOutputs(outputs: Record<string, string | null>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${(value ?? '').replace(/\s/g, ' ')}\n`);
  appendFileSync(readVariable('GITHUB_OUTPUT'), lines.join(''));
}

/** `text` is shown as it is, and `markdown` must be safe already. */
export function summarize(title: string, text: string, markdown = ''): void {
  const whole = `## Gainsay: ${title}\n\n${text.replace(/^/gm, '    ')}\n\n${markdown}`;
  const cut = whole.length > MAX_SUMMARY_LENGTH ? `${whole.slice(0, MAX_SUMMARY_LENGTH)}\n\n(Cut short.)` : whole;
  appendFileSync(readVariable('GITHUB_STEP_SUMMARY'), `${cut}\n`);
}
