// How a step talks to the GitHub Actions runner.
import { randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';

/** The runner drops a summary of more than 1 MiB, and a character may take three bytes. */
const MAX_SUMMARY_LENGTH = 300_000;

function escaped(value, signs) {
  return String(value).replace(signs, encodeURIComponent);
}

/** `level` is `error`, `warning` or `notice`. */
export function annotate(level, message, properties = {}) {
  const pairs = Object.entries({ title: 'Gainsay', ...properties })
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}=${escaped(value, /[%\r\n:,]/g)}`);
  console.log(`::${level} ${pairs.join(',')}::${escaped(message, /[%\r\n]/g)}`);
}

/** Logs text that the runner must not take for commands, such as a stranger's file names. */
export function log(text) {
  const token = randomUUID();
  if (text.trim()) console.log(`::stop-commands::${token}\n${text.trim()}\n::${token}::`);
}

export function setOutputs(outputs) {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${(value ?? '').replace(/\s/g, ' ')}\n`);
  appendFileSync(process.env.GITHUB_OUTPUT, lines.join(''));
}

/** `text` is shown as it is, and `markdown` must be safe already. */
export function summarize(title, text, markdown = '') {
  const whole = `## Gainsay: ${title}\n\n${text.replace(/^/gm, '    ')}\n\n${markdown}`;
  const cut = whole.length > MAX_SUMMARY_LENGTH ? `${whole.slice(0, MAX_SUMMARY_LENGTH)}\n\n(Cut short.)` : whole;
  appendFileSync(process.env.GITHUB_STEP_SUMMARY, `${cut}\n`);
}
