import { randomBytes } from 'node:crypto';
import type { Case, CaseName } from '../core/case.js';
import { type Event, type EventBody, FORMAT_VERSION } from '../core/events.js';
import { nextNumber } from '../core/labels.js';
import { replay } from '../core/replay.js';
import { restsOnUnsigned } from '../core/signing.js';
import { maskData } from '../credentials/mask.js';
import { ensureStore, readIdentity, type Store } from '../git/repository.js';
import { commitToLedger, formatAuthor, type Identity } from './commit.js';
import { eventFiles, eventId, type LedgerFile, readEventFile } from './layout.js';
import { checkSignature, signLine } from './signatures.js';
import { noteCommit } from './tip-files.js';
import { type LedgerView, viewLedger } from './view.js';

/** A case that events are being added to. `kase` is always up to date with them. Credentials in them are masked. */
export interface Draft {
  readonly kase: Case;
  add(...bodies: EventBody[]): Event[];
}

export interface Transaction {
  /** The ledger as it was when the transaction began. */
  view: LedgerView;
  /** A draft of the case. A new case is created by adding its first event. */
  draft(name: CaseName): Draft;
}

/** Git is asked for the user's name once, however many commits a command makes. */
const authors = new WeakMap<Store, Identity>();

/**
 * Records all that `decide` adds as one commit, or nothing if it throws. After a lost race `decide` runs again, so it
 * must check its rules against the transaction's own view and do nothing else.
 */
export function append<Result>(store: Store, decide: (transaction: Transaction) => Result): Promise<Result> {
  ensureStore(store);
  const author = authors.get(store) ?? readIdentity(store);
  authors.set(store, author);
  const by = formatAuthor(author);
  return commitToLedger(store, () => {
    const view = viewLedger(store);
    const files: LedgerFile[] = [];
    const added: Event[] = [];
    const drafts = new Map<string, Draft>();

    function open(name: CaseName): Draft {
      const stored = view.named(name.slug).find(({ id }) => id === name.id) ?? replay(name, []);
      const events = [...stored.events];
      let after = findHeads(events);
      let clock = nextNumber(events.map((event) => event.clock));
      let current: Case | null = stored;
      return {
        get kase() {
          current ??= { ...replay(name, events, stored.problems), label: stored.label, losses: stored.losses };
          return current;
        },
        add: (...bodies) =>
          bodies.map(maskData).map((body) => {
            const at = new Date().toISOString();
            const envelope = { v: FORMAT_VERSION, case: name.id, slug: stored.slug, clock: clock++, after, at, by };
            const line = `${JSON.stringify({ ...envelope, nonce: randomBytes(8).toString('hex'), ...body })}\n`;
            const content = restsOnUnsigned(body, events) ? line : signLine(store, body, line);
            const event = checkSignature(
              store,
              readBack({ ...envelope, ...body, id: eventId(content) }, content),
              content,
            );
            files.push(...eventFiles(event, content));
            events.push(event);
            added.push(event);
            after = [event.id];
            current = null;
            return event;
          }),
      };
    }

    const result = decide({
      view,
      draft(name) {
        const draft = drafts.get(name.id) ?? open(name);
        drafts.set(name.id, draft);
        return draft;
      },
    });
    if (added.length === 0) return { commit: null, result };
    const slugs = [...new Set(added.map(({ slug }) => slug))];
    const parents = view.tips.slice(0, 1).map(({ commit }) => commit);
    const message = `${slugs.join(', ')}: ${[...new Set(added.map(({ type }) => type))].join(', ')}`;
    const adopted = slugs.flatMap((slug) => fetchedOnly(view, slug));
    const commit = { parents, files: [...adopted, ...files], message, author };
    return { commit, result, onCommit: (id) => noteCommit(store, id, parents[0], commit.files) };
  });
}

/** The event as a reader will see it. One that no reader could use must never be written. */
function readBack(event: Event, content: string): Event {
  const file = readEventFile(eventFiles(event, content)[0]?.path ?? '', Buffer.from(content));
  if (file.state !== 'whole') throw new Error(`A ${event.type} event does not fit its schema.`);
  return file.event;
}

function findHeads(events: Event[]): string[] {
  const followed = new Set(events.flatMap(({ after }) => after));
  return events.map(({ id }) => id).filter((id) => !followed.has(id));
}

/** A case's events that only a fetched ledger has. New events name them, so the local ledger needs its own copies. */
function fetchedOnly(view: LedgerView, slug: string): LedgerFile[] {
  const copies = view.copies(slug);
  const local = new Set(copies.filter(({ commit }) => commit === view.tips[0]?.commit).map(({ path }) => path));
  return copies.flatMap(({ path, content }) => {
    const file = local.has(path) ? null : readEventFile(path, content);
    return file?.state === 'whole' ? eventFiles(file.event, content.toString()) : [];
  });
}
