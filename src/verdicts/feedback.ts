import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { posix } from 'node:path';
import { readCase } from '../cases/find-case.js';
import { recordEvents } from '../cases/record.js';
import type { Case, Round } from '../core/case.js';
import { errorMessage, GainsayError } from '../core/errors.js';
import type { FeedbackTarget } from '../core/events.js';
import { isMarkdown } from '../core/markdown.js';
import { listDocuments, type Subject } from '../core/subject.js';
import { type CodevProject, codevTarget, findCodevProject } from '../formats/feedback/codev.js';
import { markedIn, markerId } from '../formats/feedback/markers.js';
import { withSections } from '../formats/feedback/place.js';
import { renderSection } from '../formats/feedback/section.js';
import { isRetained } from '../ledger/kept.js';
import { lacksKey } from '../ledger/signatures.js';
import { viewLedger } from '../ledger/view.js';
import { saveFile } from '../ledger/whole-file.js';
import { kindFor } from '../subjects/kinds.js';
import { sectionsIn } from '../subjects/own-output.js';
import type { Config } from '../workspace/config.js';
import { absolutePath, isInside, readTextFile, realPath, storedPath, typedPath } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';

export interface FeedbackOptions {
  /** Where each round's findings and answers are written. By default as configured, else `inline`. */
  feedback?: 'inline' | 'review-file' | 'off' | undefined;
  /** The Markdown file to write them to, such as the plan that a change carries out. */
  feedbackTo?: string | undefined;
}

type NewRound = { kase: Case; subject: Subject; phase: string; references: string[] };

/** Where a round's feedback goes, or null for nowhere. */
export function feedbackTarget(
  workspace: Workspace,
  config: Config,
  options: FeedbackOptions & { phase?: string | undefined },
  round: NewRound,
): FeedbackTarget | null {
  const wanted = options.feedback ?? config.feedback ?? 'inline';
  if (wanted === 'off') return null;
  const { kase, subject, phase } = round;
  const own = kindFor(subject).chooseFeedbackFile(subject, wanted);
  const shape = own?.shape ?? wanted;
  const isInline = own?.shape === 'inline';
  const configured = isInline ? undefined : config.feedback_file;
  const named = options.feedbackTo ?? (configured && absolutePath(workspace, configured));
  if (named) {
    if (!isMarkdown(named))
      throw new GainsayError('usage', `Feedback goes into a Markdown file, and ${named} is not one.`);
    return { path: storedPath(workspace, named), shape };
  }
  const project = codevProject(workspace, round);
  const staysHere = isInline && options.phase === undefined;
  if (project && !staysHere) return { path: codevTarget(project, phase, shape), shape };
  const earlier = kase.rounds.findLast(({ feedback }) => feedback?.shape === shape)?.feedback;
  return isInline ? own : (earlier ?? own);
}

/** A change has no path of its own, so its project is known by a reference, or by the name of its case or branch. */
function codevProject(workspace: Workspace, { kase, subject, references }: NewRound): CodevProject | null {
  if (subject.kind !== 'change') return findCodevProject(subject.path);
  const plans = [kase.slug, posix.basename(subject.branch)].map((title) => `codev/plans/${title}.md`);
  const paths = [...references, ...plans.filter((path) => existsSync(absolutePath(workspace, path)))];
  return paths.map(findCodevProject).find(Boolean) ?? null;
}

/** Records where a round's feedback goes, so that later answers reach it too, and writes it. */
export async function placeFeedback(
  workspace: Workspace,
  { kase, round }: { kase: Case; round: Round },
  target: FeedbackTarget,
): Promise<string[]> {
  if (round.feedback?.path === target.path && round.feedback.shape === target.shape)
    return writeFeedback(workspace, kase);
  const placed = await recordEvents(workspace, kase, { type: 'feedback.placed', round: round.id, target });
  const isUsed = kase.rounds.some(
    ({ feedback, subject }) =>
      feedback?.path === target.path || listDocuments(subject).some(({ path }) => path === target.path),
  );
  return writeFeedback(workspace, placed.kase, isUsed ? undefined : target.path);
}

/**
 * Brings every file that holds the case's feedback up to date, and names them. A failure is only a warning. A missing
 * file is made only if it is a review file, or is `newPath`.
 */
export async function writeFeedback(workspace: Workspace, kase: Case, newPath?: string): Promise<string[]> {
  const written: string[] = [];
  for (const path of new Set(kase.rounds.flatMap(({ feedback, outcome }) => (outcome && feedback?.path) || []))) {
    try {
      await writeSections(workspace, kase, path, path === newPath);
      written.push(path);
    } catch (error) {
      const cause = errorMessage(error).replace(/\.$/, '');
      workspace.warn(`Feedback was not written to ${typedPath(workspace, path)}: ${cause}. The ledger has it all.`);
    }
  }
  return written;
}

async function writeSections(workspace: Workspace, given: Case, stored: string, isNew: boolean): Promise<void> {
  const path = absolutePath(workspace, stored);
  const shown = typedPath(workspace, stored);
  refuseIfUnwritable(workspace, given, stored);
  const roundsInFile = (kase: Case): Round[] =>
    kase.rounds.filter(({ feedback, outcome }) => outcome && feedback?.path === stored);
  const isReviewFile = roundsInFile(given).some(({ feedback }) => feedback?.shape === 'review-file');
  const mayCreate = isReviewFile || (findCodevProject(stored) ? /\/reviews\/[^/]+$/.test(stored) : isNew);
  const read = (): string => (mayCreate && !existsSync(path) ? '' : readTextFile(path, shown));

  // The ledger must know a section before a file holds it. In between, the user or another command may save the file.
  for (let original = read(); ; original = read()) {
    const view = viewLedger(workspace.store);
    const kase = readCase(view, given);
    const rounds = roundsInFile(kase);
    const sections = rounds.map((round) => {
      const shape = round.feedback?.shape ?? 'inline';
      return { id: markerId(round.id), shape, body: renderSection(kase, round, shape) };
    });
    const { ours, edited } = sectionsIn(view, original);
    const known = new Set(ours.map(({ digest }) => digest));
    const text = withSections(original, sections, ({ digest }) => known.has(digest));
    const theirs = new Set(edited.map(({ digest }) => digest));
    const written = markedIn(text).flatMap(({ digest }) => (theirs.has(digest) ? [] : digest));
    const recorded = view.rendered(written);
    const digests = written.filter((digest) => !recorded.has(digest));
    if (digests.length > 0) {
      if (lacksKey(workspace.store, 'gainsay-round') && lacksKey(workspace.store, 'gainsay-person'))
        throw new Error('under policy.signers, a section that is not signed would count as an edit');
      await recordEvents(workspace, kase, { type: 'output.rendered', digests });
    }
    if (read() !== original) continue;
    if (text !== original) saveFile(path, text);
    for (const round of rounds.filter(({ id }) => edited.some((section) => section.id === markerId(id)))) {
      workspace.warn(
        `The section for round ${round.label} in ${shown} was edited, so it is left alone and counts as content. ` +
          'Move your text out of the markers, then delete the section, and it will be written afresh.',
      );
    }
    return;
  }
}

/** The ledger may have come from someone else, so a path in it is followed only to a Markdown file of this project. */
function refuseIfUnwritable(workspace: Workspace, kase: Case, stored: string): void {
  const path = absolutePath(workspace, stored);
  const real = realPath(path);
  const root = workspace.repo?.root;
  if (!isMarkdown(real) || /[\\/]\.git[\\/]/.test(real)) throw new Error('it is not a Markdown file of the project');
  if (root && !isInside(root, real) && !isKeptHere(workspace, kase)) throw new Error('it is outside the repository');
  if (!existsSync(path)) return;
  accessSync(path, constants.W_OK);
  if ((statSync(path).mode & 0o222) === 0) throw new Error('it is read-only');
}

/** Whether every round that places feedback ran on this machine. */
function isKeptHere({ store }: Workspace, { rounds }: Case): boolean {
  return rounds.every(({ feedback, subject }) => !feedback || isRetained(store, subject));
}
