import type { RawFinding } from '../../core/review.js';
import { lintFinding } from './finding.js';
import type { Line } from './outline.js';

const SHAPES: Record<string, RegExp> = {
  'AWS access key': /\b(?:AKIA|ASIA)[A-Z2-7]{16}\b/,
  'GitHub token': /\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{82})\b/,
  'GitLab token': /\bglpat-[\w-]{20,100}/,
  'npm token': /\bnpm_[A-Za-z0-9]{36}\b/,
  'Slack token': /\bxox[bpar]-\d{9,15}-[A-Za-z0-9-]{20,100}/,
  'Stripe live key': /\b[sr]k_live_[A-Za-z0-9]{24,120}/,
  'Anthropic API key': /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{80,120}/,
  'OpenAI API key': /\bsk-(?:proj|svcacct|admin)-[\w-]{80,200}/,
};
const MADE_UP = /example|fake|dummy|(.)\1{5}|123456|abcdef/i;
const TEST_DATA = /(?:^|[/._-])(?:tests?|spec|fixtures?|testdata|examples?)[/._-]/i;

/** Credentials of unmistakable shape. A finding is recorded and shared, so it never quotes one. */
export function credentials(path: string, lines: Line[]): RawFinding[] {
  return lines.flatMap(({ line, text }, index) => {
    const kind = credentialIn(text) ?? (opensPrivateKey(text, lines[index + 1]?.text ?? '') ? 'Private key' : null);
    if (!kind) return [];
    return lintFinding({
      title: `${kind} added to ${path}`,
      severity: TEST_DATA.test(path) ? 'minor' : 'blocker',
      path,
      line,
      quote: null,
      why: 'Anyone who can read the repository or its history can use it.',
      fix: 'Remove it, revoke it if it is real, and read it from the environment or a secret store.',
    });
  });
}

export function credentialIn(text: string): string | null {
  for (const [kind, shape] of Object.entries(SHAPES)) {
    const secret = shape.exec(text)?.[0];
    if (secret && !MADE_UP.test(secret)) return kind;
  }
  return null;
}

/** The header alone also occurs in code that parses keys. */
function opensPrivateKey(text: string, next: string): boolean {
  return (
    text.includes('PRIVATE KEY') &&
    /-----BEGIN (?:[A-Z]{2,10} )?PRIVATE KEY-----(?:\\[rn]|[\s"'+]){1,80}[A-Za-z0-9+/]{40}/.test(`${text}\n${next}`)
  );
}
