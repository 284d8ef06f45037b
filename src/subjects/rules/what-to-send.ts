import { hasBinaryName, isLockFile } from './file-kinds.js';
import type { LeftOut, LeftOutReason } from './left-out.js';
import { summarizeLockPatch } from './lock-summary.js';
import { matchesAny } from './path-patterns.js';
import type { Piece } from './snapshot.js';

/** One file of a change, with all that decides whether reviewers get it. */
export interface ChangedFile {
  path: string;
  /** Where it was, if it has been renamed. */
  from: string | null;
  isDeleted: boolean;
  /** Null if git cannot show the change as text. */
  patch: string | null;
  /** Why the patch does not hold all that was written. */
  incomplete: LeftOutReason | null;
  /** Since when it has looked generated. A change can give any file that look. */
  generated: 'at the base' | 'in this change' | null;
}

export interface Selection {
  pieces: Piece[];
  leftOut: LeftOut[];
}

const SETTINGS = /^\.?gainsay\.ya?ml$/i;
const KIB = 1024;
/** A lock file with a longer patch is summarised. */
const LOCK_PATCH_LENGTH = 32 * KIB;
/** How much of a packet the generated files of each kind may fill. */
export const GENERATED_ROOM = { 'at the base': 64 * KIB, 'in this change': 512 * KIB };

/** Sends all that can be read, less what would only cost tokens, and says what that leaves out. */
export function chooseWhatToSend(files: ChangedFile[], ignore: string[] = []): Selection {
  const ignored = findIgnored(files, ignore);
  const tooMuch = generatedBeyondRoom(files.filter((file) => !ignored.has(file)));
  const pieces: Piece[] = [];
  const leftOut: LeftOut[] = [];
  for (const file of files) {
    const { path, patch, isDeleted, incomplete, generated } = file;
    const leaveOut = (reason: LeftOutReason, isWritten: boolean): void => {
      leftOut.push({ path, reason, needs_review: isWritten && !isDeleted });
    };
    if (ignored.has(file)) {
      leaveOut('ignored', false);
    } else if (hasBinaryName(path) && (patch === null || incomplete === 'in Git LFS')) {
      leaveOut('binary', false);
    } else if (patch === null) {
      leaveOut(incomplete ?? 'not UTF-8 text', true);
    } else if (tooMuch.has(file)) {
      leaveOut('generated', generated !== 'at the base');
    } else {
      const isSummary = isLockFile(path) && patch.length > LOCK_PATCH_LENGTH;
      pieces.push(
        isSummary
          ? { path, title: `summary: ${path}`, text: summarizeLockPatch(patch) }
          : { path, title: `diff: ${path}`, text: patch },
      );
      if (incomplete) leaveOut(incomplete, true);
      else if (isSummary) leaveOut('lock file', false);
    }
  }
  return { pieces, leftOut };
}

/** A file that is moved into an ignored folder is still sent, and so are the settings that hold the list. */
function findIgnored(files: ChangedFile[], patterns: string[]): Set<ChangedFile> {
  if (patterns.length === 0) return new Set();
  const isIgnored = matchesAny(patterns);
  return new Set(files.filter(({ path, from }) => isIgnored(path) && isIgnored(from ?? path) && !SETTINGS.test(path)));
}

/** The smallest patches get the room first: an edit by hand is usually small. */
function generatedBeyondRoom(files: ChangedFile[]): Set<ChangedFile> {
  const room = { ...GENERATED_ROOM };
  const length = ({ patch }: ChangedFile): number => patch?.length ?? 0;
  const beyond = new Set<ChangedFile>();
  for (const file of files.toSorted((a, b) => length(a) - length(b))) {
    if (file.generated === null || isLockFile(file.path)) continue;
    room[file.generated] -= length(file);
    if (room[file.generated] < 0) beyond.add(file);
  }
  return beyond;
}
