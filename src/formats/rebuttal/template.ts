import type { RebuttalTarget } from './match.js';

const INSTRUCTIONS = `After each "Answer:" write addressed, rebutted, deferred or not-applicable, then a colon and your reason:

    Answer: addressed: The export now refuses to replace a file.

An answer may run over several lines. Leave it blank to keep the finding open.`;

/** A file to fill in. Reviewers' words appear only in one-line quotes, where they cannot open an entry or answer one. */
export function rebuttalTemplate(caseLabel: string, findings: RebuttalTarget[]): string {
  const entries = findings.map(({ id, title, claims }) => {
    const quotes = [title, ...claims.map(({ reviewer, text }) => `${reviewer}: ${text}`)];
    return `## ${id}\n\n${quotes.map((quote) => `> ${quoteSafely(quote)}`).join('\n>\n')}\n\nAnswer:`;
  });
  const preface = `<!--\nCase: ${quoteSafely(caseLabel).replaceAll('-->', '-- >')}\n\n${INSTRUCTIONS}\n-->`;
  return `${['# Answers', preface, ...entries].join('\n\n')}\n`;
}

function quoteSafely(text: string): string {
  return text
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .trim()
    .replace(/[\\<[]|^[#>`~]/g, '\\$&');
}
