import * as z from 'zod';
import { GainsayError } from '../../../core/errors.js';
import { fenced, inline } from '../../../core/markdown.js';
import type { Ending, Run } from '../../../core/run.js';
import { PRIORITIES } from '../../../formats/flywheel/findings.js';
import { rewriteJson } from '../../../formats/flywheel/rewrite-json.js';
import { readSpec } from '../../../formats/flywheel/spec.js';
import { advance } from '../../steps/advance.js';
import { ask, effectSteps, type Flow, notice } from '../../steps/step.js';
import { type Choose, chooser, Rejection } from './choose.js';
import {
  type ConsolidateEffects,
  type ConsolidateInput,
  type Refinement,
  refinementSchema,
  type SavedFile,
} from './contract.js';
import { isEmpty, refine } from './refine.js';
import { findDamage } from './refined-spec.js';
import { specDiff } from './spec-diff.js';

const { act } = effectSteps<ConsolidateEffects>({ 'back-up': z.null(), write: z.null() });

const HELD_ALREADY = 'The spec already holds these findings: nothing is integrated twice.';
const AFTER_DRY_RUN = 'Run it again without --dry-run to write exactly this, or with it to start afresh.';

export function* consolidation(input: ConsolidateInput): Flow<Ending> {
  const { choose, nextNumber } = chooser();
  if (!input.dry_run) yield* act('back-up', input.spec);

  const refinement = yield* makeRefinement(input, choose);
  if (refinement === null) {
    const text = `Consolidation stopped, because you rejected every option. ${inline(input.spec.path)} is unchanged, and the findings are still waiting.`;
    return { text, ok: false, data: { outcome: 'aborted' } };
  }
  const diff = checkedDiff(input.spec, refinement);
  const counts = countOutcomes(refinement);
  const report = (heading: string): string =>
    isEmpty(input.agenda)
      ? 'No refinements needed — spec is already work-ready.'
      : `${diff === '' ? HELD_ALREADY : fenced(diff, 'diff')}\n\n${summary(`${heading} — ${inline(input.name)}`, counts)}`;
  if (input.dry_run) {
    const text = `${report('Dry run, nothing written')}\n\n${AFTER_DRY_RUN}`;
    return { text, ok: true, data: { outcome: 'previewed', ...counts }, state: refinement };
  }

  yield* act('write', { input, refinement });
  yield* notice(report('Spec refined'));
  const { next, text } = yield* askWhatNext(input, nextNumber());
  return { text, ok: true, data: { outcome: 'refined', ...counts, next }, state: refinement };
}

/** Null if the person rejects every option of a question. */
function* makeRefinement(input: ConsolidateInput, choose: Choose): Flow<Refinement | null> {
  if (input.earlier) return input.earlier;
  const { path, text } = input.spec;
  try {
    const { spec, settlements } = yield* refine(readSpec(text, path), input.agenda, { recheck: input.recheck, choose });
    return { text: rewriteJson(text, spec), settlements };
  } catch (error) {
    if (error instanceof Rejection) return null;
    throw error;
  }
}

/** The refinement that a run has arrived at, written or not. An unfinished run must be one that can be resumed. */
export function findRefinement(run: Run): Refinement | null {
  if (run.ending) return refinementSchema.safeParse(run.ending.state).data ?? null;
  let refinement: Refinement | null = null;
  function* replay(): Flow<Ending> {
    refinement = yield* makeRefinement(run.input as ConsolidateInput, chooser().choose);
    return { text: '', ok: true };
  }
  advance(replay(), run);
  return refinement;
}

/** Validates the very text that is to be written. */
function checkedDiff({ path, text }: SavedFile, refinement: Refinement): string {
  const [before, after] = [readSpec(text, path), readSpec(refinement.text, `The refinement of ${path}`)];
  const damage = findDamage(before, after);
  if (damage.length > 0) throw new GainsayError('invalid-file', `${path} was not changed: ${damage.join(' ')}`);
  return specDiff(before, after);
}

function countOutcomes({ settlements }: Refinement) {
  const integratedAs = (priority: string) =>
    settlements.filter((one) => one.outcome === 'integrated' && one.severity === priority).length;
  return {
    integrated: { p1: integratedAs('P1'), p2: integratedAs('P2'), p3: integratedAs('P3') },
    deferred: settlements.filter(({ outcome }) => outcome === 'deferred').length,
  };
}

function summary(heading: string, { integrated, deferred }: ReturnType<typeof countOutcomes>): string {
  const each = Object.values(integrated).map((count, index) => `${count} ${PRIORITIES[index]}`);
  return `${heading}\nIntegrated: ${each.join(', ')}\nDeferred: ${deferred}`;
}

function* askWhatNext({ in_session, spec }: ConsolidateInput, number: number): Flow<{ next: string; text: string }> {
  const { option, words } = yield* ask('next', {
    number,
    title: 'Spec consolidated and ready. What next?',
    context: 'Everything is written, whatever you answer.',
    options: [
      { id: 'work', text: in_session ? 'Start /work' : 'Start work' },
      { id: 'done', text: 'Done for now' },
    ],
    other: 'say what should happen next',
  });
  const path = inline(spec.path);
  if (option === 'work')
    return { next: 'work', text: in_session ? `Run /work to implement ${path}.` : `Implement ${path}.` };
  if (option === 'done') return { next: 'done', text: `Done for now. ${path} is ready for work.` };
  return { next: 'other', text: `${path} is ready for work. Next, in the user's words: ${inline(words)}` };
}
