import { posix } from 'node:path';
import { isMarkdown } from '../core/markdown.js';
import type { ChangedPath, Version } from '../core/subject.js';
import { type Marked, markedIn, outputDigest, withoutSections } from '../formats/feedback/markers.js';
import { SIDECAR_SUFFIX } from '../formats/flywheel/session.js';
import { readSizes, writeBlob } from '../git/objects.js';
import type { ScratchStore, TreeEdits } from '../git/trees.js';
import type { LedgerView } from '../ledger/view.js';
import { decodeText, MAX_FILE_BYTES } from '../workspace/files.js';
import { readInBatches } from './blobs.js';

/** What `output.rendered` holds for a Markdown file that Gainsay wrote whole, such as a cycle file or a report. */
export function wholeFileDigest(path: string, text: string): string {
  return outputDigest(`${posix.basename(path)}\n${text}`);
}

/** A text's feedback sections: those that say what the ledger rendered, and those that do not. */
export function sectionsIn(view: LedgerView, text: string): { ours: Marked[]; edited: Marked[] } {
  const marked = markedIn(text);
  const rendered = view.rendered(marked.flatMap(({ digests }) => digests));
  return {
    ours: marked.filter((section) => isRecorded(section, rendered)),
    edited: marked.filter((section) => !isRecorded(section, rendered)),
  };
}

function isRecorded({ digests }: Marked, rendered: Set<string>): boolean {
  return digests.some((digest) => rendered.has(digest));
}

/** The edits that remove what Gainsay itself wrote from each side of a change. */
export function ownOutputEdits(
  store: ScratchStore,
  view: LedgerView,
  paths: ChangedPath[],
): Record<'old' | 'new', TreeEdits> {
  const files = paths
    .filter(({ path }) => isMarkdown(path) || path.endsWith(SIDECAR_SUFFIX))
    .flatMap((entry) => (['old', 'new'] as const).map((side) => ({ path: entry.path, side, version: entry[side] })))
    .filter((file): file is typeof file & { version: Version } => file.version?.mode.startsWith('100') ?? false);
  const ids = files.map(({ version }) => version.id);
  const readable = [...readSizes(store, ids)].filter(([, size]) => size <= MAX_FILE_BYTES);
  const contents = new Map([...readInBatches(store, readable)].map(({ id, content }) => [id, decodeText(content)]));
  const texts = files.map((file) => {
    const text = contents.get(file.version.id) ?? '';
    return { ...file, text, whole: wholeFileDigest(file.path, text), marked: markedIn(text) };
  });
  const rendered = view.rendered(
    texts.flatMap(({ whole, marked }) => [whole, ...marked.flatMap(({ digests }) => digests)]),
  );

  const edits = { old: new Map(), new: new Map() };
  for (const { path, side, version, text, whole, marked } of texts) {
    const ours = marked.filter((section) => isRecorded(section, rendered));
    if (ours.length === 0 && !rendered.has(whole)) continue;
    const rest = rendered.has(whole) ? '' : withoutSections(text, ours);
    const isAllOurs = /^(?:\r?\n)?$/.test(rest) && version.mode === '100644';
    edits[side].set(path, isAllOurs ? null : { mode: version.mode, id: writeBlob(store, rest) });
  }
  return edits;
}
