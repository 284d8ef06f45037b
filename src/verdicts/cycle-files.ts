import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { record } from '../cases/record.js';
import type { Case, Verdict } from '../core/case.js';
import { GainsayError, hasCode } from '../core/errors.js';
import { nextNumber } from '../core/labels.js';
import { cycleNumber, renderCycle } from '../formats/spec-kitty/cycle-file.js';
import type { Draft } from '../ledger/append.js';
import { createFile } from '../ledger/whole-file.js';
import { wholeFileDigest } from '../subjects/own-output.js';
import { absolutePath, decodeText, MAX_FILE_BYTES } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

/** The cycle files in a folder. One that cannot be read has no text, and still has its number. */
export function cycleFilesIn(folder: string): { name: string; number: number; text: string | null }[] {
  if (!existsSync(folder)) return [];
  if (!statSync(folder).isDirectory()) throw new GainsayError('not-a-folder', `${folder} is a file. Name a folder.`);
  return readdirSync(folder).flatMap((name) => {
    const number = cycleNumber(name.toLowerCase());
    const stats = number === null ? undefined : statSync(join(folder, name), { throwIfNoEntry: false });
    const isReadable = stats?.isFile() && stats.size <= MAX_FILE_BYTES;
    return number === null
      ? []
      : { name, number, text: isReadable ? decodeText(readFileSync(join(folder, name))) : null };
  });
}

/** Gives a verdict the next file in `folder`: one past the highest that is there, or that the ledger has reserved. */
export function fileVerdict(workspace: Workspace, draft: Draft, verdict: Verdict, folder: string): Verdict {
  const reserved = draft.kase.verdicts.flatMap(({ file }) =>
    file && posix.dirname(file) === posix.normalize(folder) ? (cycleNumber(posix.basename(file)) ?? []) : [],
  );
  const present = cycleFilesIn(absolutePath(workspace, folder)).map(({ number }) => number);
  const filed = { ...verdict, file: posix.join(folder, `review-cycle-${nextNumber([...reserved, ...present])}.md`) };
  draft.add(
    { type: 'cycle.filed', verdict: verdict.id, path: filed.file },
    { type: 'output.rendered', digests: [wholeFileDigest(filed.file, cycleFileText(workspace, draft.kase, filed))] },
  );
  return filed;
}

/** Writes a verdict's file, whole or not at all. If another has taken its name, it gets the next. Gives its path. */
export async function writeCycleFile(workspace: Workspace, kase: Case, verdict: Verdict): Promise<string> {
  const stored = verdict.file ?? '';
  const path = absolutePath(workspace, stored);
  const text = cycleFileText(workspace, kase, verdict);
  mkdirSync(dirname(path), { recursive: true });
  try {
    createFile(path, text);
    return stored;
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
  if (cycleFilesIn(dirname(path)).some((file) => file.name === basename(path) && file.text === text)) return stored;
  const moved = await record(workspace, (transaction) =>
    fileVerdict(workspace, transaction.draft(kase), verdict, posix.dirname(stored)),
  );
  return writeCycleFile(workspace, kase, moved);
}

function cycleFileText(workspace: Workspace, kase: Case, filed: Verdict): string {
  const { file, verdict, by, at, message, source, repeats } = filed;
  const reviewer = by.replace(/ <.*>$/, '');
  const repeated = kase.verdicts.find(({ id }) => id === repeats);
  const pointer = repeated?.file ? posix.basename(repeated.file) : `cycle ${repeated?.label}`;
  return renderCycle({
    number: cycleNumber(posix.basename(file ?? '')) ?? 1,
    folder: dirname(absolutePath(workspace, file ?? '')),
    caseLabel: kase.slug,
    body: repeated ? `This repeats the feedback of ${pointer}, which still applies.\n\n${message}` : message,
    ...{ verdict, reviewer, at },
    ...(source.kind === 'person' && source.override && { override: { actor: reviewer, reason: message } }),
  });
}
