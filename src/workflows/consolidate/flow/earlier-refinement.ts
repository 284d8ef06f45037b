import { hasStep, type Run } from '../../../core/run.js';
import { masksAsWords } from '../../../credentials/restore.js';
import { isConsolidationLine, readConstraints, type Spec, specIn } from '../../../formats/flywheel/spec.js';
import { agendaKey } from './agenda.js';
import type { ConsolidateInput, Refinement } from './contract.js';
import { findRefinement } from './workflow.js';

/* Decides what a new command takes over from earlier runs, so that no finding is integrated or paid for twice. */

/** What is asked for now. The agenda is null if no review is waiting. */
interface Request extends Pick<ConsolidateInput, 'spec' | 'recheck' | 'dry_run'> {
  agenda: ConsolidateInput['agenda'] | null;
}

/** Whether `text` has what a run made of its input, even if it has been edited since. */
export function containsRefinement(text: string, { spec }: ConsolidateInput, refinement: Refinement): boolean {
  // The file may have words where the run has a mask.
  if (masksAsWords(text) === masksAsWords(refinement.text)) return true;
  const before = new Set(listConstraints(specIn(masksAsWords(spec.text))));
  const now = new Set(listConstraints(specIn(masksAsWords(text))));
  const added = refinement.settlements.map(({ line }) => masksAsWords(line)).filter((line) => !before.has(line));
  return added.length > 0 && added.every((line) => now.has(line));
}

/** Whether `text` is what consolidation has made of `original`. The user's words and the summary never change. */
export function isRefinedFrom(text: string, original: string): boolean {
  const [spec, earlier] = [specIn(text), specIn(original)];
  const known = new Set(listConstraints(earlier));
  return (
    spec?.summary === earlier?.summary &&
    listConstraints(spec).some((line) => isConsolidationLine(line) && !known.has(line))
  );
}

function listConstraints(spec: Spec | null): string[] {
  return spec ? readConstraints(spec) : [];
}

/** Whether an unfinished run is the one that is asked for. One that has begun to write must be finished first. */
export function isContinuedBy(run: Run, request: Request): boolean {
  const input = run.input as ConsolidateInput;
  if (input.spec.path !== request.spec.path || input.dry_run !== request.dry_run) return false;
  const refinement = findRefinement(run);
  if (refinement && containsRefinement(request.spec.text, input, refinement)) {
    return request.agenda === null || (isSameAgenda(input, request) && !hasStep(run, 'write'));
  }
  return !hasStep(run, 'write') && isSameWork(input, request);
}

/** What `runs` have already made of the same findings: in the spec itself, or in the dry run that came last. */
export function earlierRefinement(runs: Run[], request: Request, isOutdated: (run: Run) => boolean): Refinement | null {
  for (const run of runs.toReversed()) {
    const input = run.input as ConsolidateInput;
    if (!isSameAgenda(input, request)) continue;
    const refinement = isOutdated(run) ? null : findRefinement(run);
    // A run of another version may have stored no refinement. The spec itself shows whether it still holds one.
    if (!refinement && hasStep(run, 'write') && isRefinedFrom(request.spec.text, input.spec.text))
      return { text: request.spec.text, settlements: [] };
    if (!refinement) continue;
    if (containsRefinement(request.spec.text, input, refinement)) return { ...refinement, text: request.spec.text };
    if (run === runs.at(-1) && input.dry_run && !request.dry_run && isSameWork(input, request)) return refinement;
  }
  return null;
}

function isSameAgenda(input: ConsolidateInput, { agenda }: Request): boolean {
  return agenda !== null && agendaKey(agenda) === agendaKey(input.agenda);
}

function isSameWork(input: ConsolidateInput, request: Request): boolean {
  return input.spec.text === request.spec.text && isSameAgenda(input, request) && (input.recheck || !request.recheck);
}
