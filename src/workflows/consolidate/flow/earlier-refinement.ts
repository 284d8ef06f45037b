import { hasStep, type Run } from '../../../core/run.js';
import { oneLine } from '../../../core/text.js';
import { masksAsWords } from '../../../credentials/restore.js';
import { isConsolidationLine, specIn } from '../../../formats/flywheel/spec.js';
import { agendaKey } from './agenda.js';
import { type ConsolidateInput, type Refinement, readInput, type SavedFile } from './contract.js';
import { FORMATS } from './formats.js';
import { findRefinement } from './workflow.js';

/* Decides what a new command takes over from earlier runs, so that no finding is integrated or paid for twice. */

type PlanFiles = Pick<ConsolidateInput, 'format' | 'files'>;

/** What is asked for now. The agenda is null if no review is waiting. */
interface Request extends PlanFiles, Pick<ConsolidateInput, 'path' | 'recheck' | 'dry_run'> {
  agenda: ConsolidateInput['agenda'] | null;
}

/** A recorded line for comparing. A file may have words where a run has a mask, and Markdown has escapes. */
export function simplifyLine(line: string): string {
  return oneLine(masksAsWords(line)).replaceAll('\\', '').replaceAll('&lt;', '<');
}

export function readLines({ format, files }: PlanFiles): Set<string> {
  return new Set(FORMATS[format].listLines(files).map(simplifyLine));
}

export function isSameText(one: SavedFile | undefined, other: SavedFile | undefined): boolean {
  return one?.path === other?.path && masksAsWords(one?.text ?? '') === masksAsWords(other?.text ?? '');
}

/** Whether `files` have what a run made of its input, even if they have been edited since. */
export function containsRefinement(files: SavedFile[], input: ConsolidateInput, refinement: Refinement): boolean {
  if (refinement.files.every((file, at) => isSameText(file, files[at]))) return true;
  const [before, now] = [readLines(input), readLines({ ...input, files })];
  const added = refinement.settlements.map(({ line }) => simplifyLine(line)).filter((line) => !before.has(line));
  return added.length > 0 && added.every((line) => now.has(line));
}

/** Whether each file is either as the run read it or as the run refined it, as after a kill between two writes. */
export function isUntouchedByOthers(files: SavedFile[], input: ConsolidateInput, refinement: Refinement): boolean {
  return input.files.every((file, at) => file.text === files[at]?.text || isSameText(refinement.files[at], files[at]));
}

/** Whether a task spec is what consolidation has made of `original`. The user's words and the summary never change. */
export function isRefinedFrom(spec: SavedFile, original: SavedFile): boolean {
  const known = readLines({ format: 'task-spec', files: [original] });
  const lines = [...readLines({ format: 'task-spec', files: [spec] })];
  const isSameSpec = specIn(spec.text)?.summary === specIn(original.text)?.summary;
  return isSameSpec && lines.some((line) => isConsolidationLine(line) && !known.has(line));
}

/** Whether an unfinished run is the one that is asked for. One that has begun to write must be finished first. */
export function isContinuedBy(run: Run, request: Request): boolean {
  const input = readInput(run);
  if (input.path !== request.path || input.dry_run !== request.dry_run) return false;
  const refinement = findRefinement(run);
  if (refinement && containsRefinement(request.files, input, refinement)) {
    return request.agenda === null || (isSameAgenda(input, request) && !hasStep(run, 'write'));
  }
  const isWriting = refinement && !isSameFiles(input, request) && isUntouchedByOthers(request.files, input, refinement);
  return !hasStep(run, 'write') && (isWriting || isSameWork(input, request));
}

/** What `runs` have already made of the same findings: in the plan itself, or in the dry run that came last. */
export function earlierRefinement(runs: Run[], request: Request, isOutdated: (run: Run) => boolean): Refinement | null {
  const { files } = request;
  for (const run of runs.toReversed()) {
    const input = readInput(run);
    if (!isSameAgenda(input, request)) continue;
    const refinement = isOutdated(run) ? null : findRefinement(run);
    // A run of another version may have stored no refinement. The spec itself shows whether it still holds one.
    if (!refinement && hasStep(run, 'write') && isRefinedFrom(files[0] as SavedFile, input.files[0] as SavedFile))
      return { files, settlements: [] };
    if (!refinement) continue;
    if (containsRefinement(files, input, refinement)) return { ...refinement, files };
    if (run === runs.at(-1) && input.dry_run && !request.dry_run && isSameWork(input, request)) return refinement;
  }
  return null;
}

function isSameAgenda(input: ConsolidateInput, { agenda }: Request): boolean {
  return agenda !== null && agendaKey(agenda) === agendaKey(input.agenda);
}

export function isSameFiles(one: PlanFiles, other: PlanFiles): boolean {
  const list = ({ files }: PlanFiles): string => JSON.stringify(files.map(({ path, text }) => [path, text]));
  return list(one) === list(other);
}

function isSameWork(input: ConsolidateInput, request: Request): boolean {
  return isSameFiles(input, request) && isSameAgenda(input, request) && (input.recheck || !request.recheck);
}
