import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import type { Round } from '../core/case.js';
import type { Event, EventBody } from '../core/events.js';
import { listNamespaces, type Namespace } from '../core/signing.js';
import { sha256 } from '../core/text.js';
import { localPath, type Signers, type Store } from '../git/repository.js';
import { findSigner, readSigningKey, type SigningKey, signText } from '../git/ssh-signature.js';

/* An event's signature is the last field of its line. It covers every byte of the line as it is without that field. */

const SIGNATURE_FIELD = /,"signature":"([A-Za-z0-9+/=]{1,20000})"\}\n$/;

const keys = new WeakMap<Signers, SigningKey | null>();

/** The user's key, if policy asks for signatures and the signers file may allow it in this namespace. */
function findKey(store: Store, namespace: Namespace): SigningKey | null {
  const signers = store.team?.signers;
  if (!signers) return null;
  // Outside a repository, the ledger's folder does not exist until its first event.
  if (!keys.has(signers))
    keys.set(signers, readSigningKey(existsSync(store.cwd) ? store : { ...store, cwd: tmpdir() }));
  const key = keys.get(signers) ?? null;
  return key && mayBeAllowed(signers, key, namespace) ? key : null;
}

/** This only spares people a passphrase for a signature that cannot count. `ssh-keygen` decides which do. */
function mayBeAllowed({ text }: Signers, { publicKey }: SigningKey, namespace: Namespace): boolean {
  return text.split('\n').some((line) => {
    const namespaces = /\bnamespaces="([^"*?]*)"/i.exec(line)?.[1]?.split(',');
    const isForKey = !publicKey || line.includes(publicKey.split(' ')[1] ?? '') || /cert-authority/i.test(line);
    return /^\s*[^\s#]/.test(line) && isForKey && (namespaces?.includes(namespace) ?? true);
  });
}

/** Whether policy asks for signatures, and this user has no key that it accepts in the namespace. */
export function lacksKey(store: Store, namespace: Namespace): boolean {
  return store.team?.signers !== undefined && findKey(store, namespace) === null;
}

/** A signer takes nothing over from an unsigned round: it could claim that a reviewer has read what it never saw. */
export function mayBuildOn(store: Store, round: Round): boolean {
  return !round.unsigned || lacksKey(store, 'gainsay-round');
}

/** Only a signer can add to a signed round, and a signer adds to no other. */
export function mayContinue(store: Store, round: Round): boolean {
  return Boolean(round.unsigned) === lacksKey(store, 'gainsay-round');
}

/** The event's line with a signature added, if it needs one and the user has a key for it. */
export function signLine(store: Store, body: EventBody, line: string): string {
  for (const namespace of listNamespaces(body)) {
    const key = findKey(store, namespace);
    if (key) return `${line.slice(0, -'}\n'.length)},"signature":"${signText(store, key, namespace, line)}"}\n`;
  }
  return line;
}

/** Marks the event with its `signer`, or as `unsigned`, if policy asks for signatures and it needs one. */
export function checkSignature(store: Store, event: Event, content: string | Buffer): Event {
  const signers = store.team?.signers;
  const namespaces = signers ? listNamespaces(event) : [];
  if (!signers || namespaces.length === 0) return event;
  const line = content.toString();
  const [field, signature] = SIGNATURE_FIELD.exec(line) ?? [];
  if (!field || !signature) return { ...event, unsigned: true };
  const text = `${line.slice(0, -field.length)}}\n`;
  const signer = recall(store, signers, sha256(line), () =>
    findSigner(store, signers.text, { text, signature, namespaces }),
  );
  return signer ? { ...event, signer } : { ...event, unsigned: true };
}

/** A check of a signature holds while this stays the same. A key or a certificate can expire, so then it changes hourly. */
export function stampSigners({ text }: Signers): string {
  const hour = /valid-before|cert-authority/i.test(text) ? new Date().toISOString().slice(0, 13) : '';
  return sha256(text + hour);
}

const checked = new WeakMap<Signers, Map<string, string | null>>();

/** Each check takes two processes, so good signatures are noted beside the ledger until the signers change. */
function recall(store: Store, signers: Signers, hash: string, check: () => string | null): string | null {
  const file = localPath(store, 'good-signatures');
  const version = stampSigners(signers);
  const known = checked.get(signers) ?? readNotes(file, version);
  checked.set(signers, known);
  if (known.has(hash)) return known.get(hash) ?? null;

  const signer = check();
  const isFirst = signer !== null && ![...known.values()].some(Boolean);
  known.set(hash, signer);
  try {
    mkdirSync(dirname(file), { recursive: true });
    if (signer) (isFirst ? writeFileSync : appendFileSync)(file, `${version} ${hash} ${signer}\n`);
  } catch {
    // In a read-only repository the check is simply made again next time.
  }
  return signer;
}

function readNotes(file: string, version: string): Map<string, string | null> {
  const notes = [...(existsSync(file) ? readFileSync(file, 'utf8') : '').matchAll(/^(\w+) (\w+) (.+)\n/gm)];
  return new Map(notes.filter((note) => note[1] === version).map(([, , hash = '', signer = '']) => [hash, signer]));
}
