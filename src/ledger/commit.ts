import { setTimeout } from 'node:timers/promises';
import { GainsayError } from '../core/errors.js';
import { tryGit } from '../git/git.js';
import type { Store } from '../git/repository.js';
import { LEDGER_REF } from './layout.js';
import { asWriter, clearDeadLock, lockPath } from './lock.js';

type Chunk = string | Buffer;

export interface LedgerCommit {
  /** The first is the tree to start from. */
  parents: string[];
  /** By content, or by the id of a blob that git already has. */
  files: ({ path: string; content: Chunk } | { path: string; blob: string })[];
  message: string;
  author: Identity;
}

/** A commit to add, or one that already holds the whole ledger. */
export type LedgerMove = LedgerCommit | { forwardTo: string };

export interface Identity {
  name: string;
  email: string;
}

/** Who wrote an event, in words that fit a sentence even where git has no identity. */
export function formatAuthor({ name, email }: Identity): string {
  if (email) return `${name} <${email}>`;
  return name === 'unknown' ? 'unnamed user' : name;
}

const LOCK_PATIENCE_MS = 10_000;
const RACE_PATIENCE_MS = 120_000;

/**
 * Compare and swap. `prepare` reads the ledger and decides what to add; if another writer got in first, it runs again
 * on what that writer left. The commit is on disk before this returns.
 */
export async function commitToLedger<Result>(
  store: Store,
  prepare: () => { commit: LedgerMove | null; result: Result; onCommit?: (id: string) => void },
): Promise<Result> {
  const started = Date.now();
  for (let attempt = 1; ; attempt++) {
    const began = Date.now();
    const { commit, result, onCommit } = prepare();
    const id = commit && tryCommit(store, commit);
    if (id) onCommit?.(id);
    if (id || !commit) return result;
    const waited = Date.now() - started;
    if (waited > RACE_PATIENCE_MS || Math.min(clearDeadLock(store), waited) > LOCK_PATIENCE_MS) {
      throw new GainsayError(
        'ledger-busy',
        `Another process is holding the ledger (${lockPath(store)}), and nothing was recorded. End it, then try again.`,
      );
    }
    // Attempts take longer when many writers compete, so the wait scales with the last one's time.
    await setTimeout(Math.random() * Math.min(3000, (Date.now() - began + 10) * Math.min(2 ** attempt, 16)));
  }
}

function buildImportStream({ parents, files, message, author }: LedgerCommit): Chunk[] {
  const data = (content: Chunk): Chunk[] => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return [
    `commit ${LEDGER_REF}\nmark :1\ncommitter ${author.name} <${author.email}> now\n`,
    ...data(message),
    ...parents.map((parent, at) => `${at === 0 ? 'from' : 'merge'} ${parent}\n`),
    ...files.flatMap((file) => {
      const path = `"${file.path.replace(/["\\\n]/g, octal)}"`;
      return 'blob' in file
        ? [`M 100644 ${file.blob} ${path}\n`]
        : [`M 100644 inline ${path}\n`, ...data(file.content)];
    }),
    '\nget-mark :1\n',
  ];
}

/** Gives the ledger's new tip. Null if another writer got in first: `fast-import` refuses to move a ref anywhere but forwards. */
function tryCommit(store: Store, move: LedgerMove): string | null {
  const body = 'forwardTo' in move ? [`reset ${LEDGER_REF}\nfrom ${move.forwardTo}\n`] : buildImportStream(move);
  const input = Buffer.concat([...body, 'done\n'].map((chunk) => Buffer.from(chunk)));
  const durable = ['-c', 'core.fsync=committed,reference', '-c', 'core.fsyncMethod=batch'];
  const command = [...durable, 'fast-import', '--quiet', '--done', '--date-format=now'];
  const { status, stdout, stderr } = asWriter(store, () => tryGit(store, command, input));
  if (status === 0) return 'forwardTo' in move ? move.forwardTo : stdout.toString().trim();
  if (/[Nn]ot updating|File exists|but expected|reference already exists/.test(stderr)) return null;
  const cause = stderr.split('\n')[0] || 'git was killed';
  throw new GainsayError('ledger-unwritable', `The ledger in ${store.commonDir} could not be written: ${cause}`);
}
