import type { RawFinding } from '../../core/review.js';
import { sha256 } from '../../core/text.js';
import type { Credential } from '../../credentials/credential.js';
import { isNeverCommitted, isSecretName } from '../../credentials/credential-files.js';
import { findCredentials } from '../../credentials/find.js';
import { PRIVATE_KEY } from '../../credentials/private-keys.js';
import { capped, lintFinding } from './finding.js';

/** Something in a file that should not be committed. `value` only tells one from another, and is never shown. */
export interface Suspect {
  kind: string;
  line: number | null;
  value: string;
}

const MADE_UP = /example|fake|dummy|your|(.)\1{5}|123456|abcdef/i;
/** A container's name, this machine, or a name that is reserved for examples. */
const LOCAL_HOST = /^[^.]+$|^127\.|^0\.0\.0\.0$|(?:^|\.)(?:example(?:\.(?:com|org|net))?|test|localhost|invalid)$/i;
const TEST_DATA = /(?:^|[/._-])(?:tests?|spec|fixtures?|testdata|examples?)[/._-]/i;
const SECRET_SETTING =
  /(?:password|passwd|secret|token|api_?key|auth)\w{0,20}["']?[ \t:=]{1,20}["']?[^\s"'$<{]{4,200}/gi;

/** The credentials in a file's whole text. Made-up ones are masked like any other, but are not worth a finding. */
export function findSuspects(path: string, text: string): Suspect[] {
  const suspects: Suspect[] = [];
  let [line, counted] = [1, 0];
  for (const credential of findCredentials(text)) {
    for (; counted < credential.start; counted++) if (text[counted] === '\n') line++;
    const value = text.slice(credential.start, credential.end);
    if (!isPlaceholder(credential, value)) suspects.push({ kind: credential.kind, line, value });
  }
  if (!isSecretName(path)) return suspects;
  // In a file that is meant for credentials, a password needs no known shape.
  const values: string[] = text.match(SECRET_SETTING) ?? [];
  if (isNeverCommitted(path) && text.trim() !== '') values.push(sha256(text));
  return [...suspects, ...values.map((value) => ({ kind: 'Credentials', line: null, value }))];
}

/** One finding for each kind of credential in each file. A finding is recorded and shared, so it quotes nothing. */
export function reportCredentials(files: { path: string; suspects: Suspect[] }[]): RawFinding[] {
  return capped(
    files.flatMap(({ path, suspects }) => {
      const located = suspects.filter(({ line }) => line !== null);
      const firstLines = new Map<string, number | null>();
      for (const { kind, line } of located.length > 0 ? located : suspects) {
        if (!firstLines.has(kind)) firstLines.set(kind, line);
      }
      return [...firstLines].map(([kind, line]) =>
        lintFinding({
          title: `${kind} added to ${path}`,
          severity: TEST_DATA.test(path) ? 'minor' : 'blocker',
          path,
          line,
          quote: null,
          why: 'Anyone who can read the repository or its history can use it.',
          fix: isSecretName(path)
            ? 'Keep the file out of git with .gitignore, and revoke what it holds if it was ever pushed.'
            : 'Remove it, revoke it if it is real, and read it from the environment or a secret store.',
        }),
      );
    }),
  );
}

function isPlaceholder({ kind, account }: Credential, value: string): boolean {
  return kind !== PRIVATE_KEY && (MADE_UP.test(value) || (account !== undefined && LOCAL_HOST.test(account.host)));
}
