import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { type Git, gitAnswer } from './git.js';
import { locateProgram } from './system-program.js';

/* Signing and verifying with `ssh-keygen -Y`, from the same settings as git's own signed commits. */

export interface SigningKey {
  /** Null for a key that is given by its public half, and held by an agent. */
  file: string | null;
  /** As a `.pub` file has it. Null if only the private key is at hand. */
  publicKey: string | null;
}

const PUBLIC_KEY = /^(?:ssh|ecdsa|sk)-\S+ \S+/;
const [BEGIN, END] = ['-----BEGIN SSH SIGNATURE-----', '-----END SSH SIGNATURE-----'];

/** The key that git would sign a commit with. Null unless that is an SSH key. */
export function readSigningKey(git: Git): SigningKey | null {
  if (gitAnswer(git, ['config', 'gpg.format']) !== 'ssh') return null;
  const setting = gitAnswer(git, ['config', '--type=path', 'user.signingkey']) || askForDefaultKey(git);
  if (!setting) return null;
  const literal = PUBLIC_KEY.exec(setting.replace(/^key::/, ''))?.[0];
  if (literal) return { file: null, publicKey: literal };
  const file = resolve(git.cwd, setting);
  const publicFile = [`${file}.pub`, file].find(existsSync);
  return { file, publicKey: (publicFile && PUBLIC_KEY.exec(readFileSync(publicFile, 'utf8'))?.[0]) ?? null };
}

function askForDefaultKey(git: Git): string | undefined {
  const command = gitAnswer(git, ['config', 'gpg.ssh.defaultKeyCommand']);
  // As an alias it runs in git's own shell, which Windows does not have on the PATH.
  return command
    ? gitAnswer(git, ['-c', `alias.gainsay-key=!${command}`, 'gainsay-key'])?.split(/\r?\n/)[0]
    : undefined;
}

/** The signature, as one line of base64. `namespace` says what it is for, and it is good for nothing else. */
export function signText(git: Git, key: SigningKey, namespace: string, text: string): string {
  const program = gitAnswer(git, ['config', '--type=path', 'gpg.ssh.program']) || 'ssh-keygen';
  return withFiles(git, { text, key: `${key.publicKey}\n` }, (path) => {
    const keyFlags = key.file ? ['-f', key.file] : ['-f', path('key'), '-U'];
    const { status, stderr } = run(git, program, ['-Y', 'sign', '-n', namespace, ...keyFlags, path('text')]);
    if (status === 0) return readFileSync(path('text.sig'), 'utf8').replace(/-----.*?-----|\s/g, '');
    const cause = stderr.trim().split('\n').at(-1) || 'it was stopped';
    throw new GainsayError(
      'signing-failed',
      `${program} could not sign, so nothing was recorded: ${cause}. Check git's user.signingkey, and that your SSH agent holds that key.`,
    );
  });
}

/** Who made the signature, as the allowed-signers text names them. Null unless it is good for one of the namespaces. */
export function findSigner(
  git: Git,
  allowed: string,
  { text, signature, namespaces }: { text: string; signature: string; namespaces: string[] },
): string | null {
  return withFiles(git, { allowed, signature: `${BEGIN}\n${signature}\n${END}\n` }, (path) => {
    const files = ['-f', path('allowed'), '-s', path('signature')];
    const listed = run(git, 'ssh-keygen', ['-Y', 'find-principals', ...files]).stdout;
    const isGood = (signer: string, namespace: string): boolean =>
      run(git, 'ssh-keygen', ['-Y', 'verify', ...files, '-I', signer, '-n', namespace], text).status === 0;
    const signers = listed.split(/\r?\n/).filter(Boolean);
    return signers.find((signer) => namespaces.some((namespace) => isGood(signer, namespace))) ?? null;
  });
}

function run({ env }: Git, program: string, args: string[], input = ''): SpawnSyncReturns<string> {
  const result = spawnSync(locateProgram(program, env), args, { env, input, encoding: 'utf8' });
  if (result.pid) return result;
  throw new GainsayError(
    'ssh-keygen-missing',
    `policy.signers needs ${program}, which could not be started. Install OpenSSH 8.9 or later.`,
  );
}

function withFiles<Result>(
  { env }: Git,
  files: Record<string, string>,
  use: (path: (name: string) => string) => Result,
): Result {
  const folder = mkdtempSync(join(env.TMPDIR || tmpdir(), 'gainsay-signature-'));
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o600 });
    return use((name) => join(folder, name));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
