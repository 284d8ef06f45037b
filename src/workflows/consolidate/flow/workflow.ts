import { fenced, inline } from '../../../core/markdown.js';
import type { Ending, Run } from '../../../core/run.js';
import { shellWord } from '../../../core/text.js';
import { PRIORITIES } from '../../../formats/flywheel/findings.js';
import { SIDECAR_SUFFIX } from '../../../formats/flywheel/session.js';
import { advance } from '../../steps/advance.js';
import { effectSteps, type Flow, notice } from '../../steps/step.js';
import { type AskNext, type Choose, makeAsker, Rejection } from './choose.js';
import {
  type ConsolidateEffects,
  type ConsolidateInput,
  type Refinement,
  readInput,
  refinementSchema,
} from './contract.js';
import { FORMATS } from './formats.js';
import type { Plan } from './plan.js';
import { isEmpty, refine } from './refine.js';

const { act } = effectSteps<ConsolidateEffects>({});

const HELD_ALREADY = 'The plan already holds these findings: nothing is integrated twice.';
/** A task spec keeps Flywheel's own word. */
const NOUNS = { 'task-spec': 'Spec', markdown: 'Plan' };
const BACKUPS_LEFT = `Each file that changed has a backup beside it, ending in \`${SIDECAR_SUFFIX}\`. Delete those when you no longer need them.`;
const AFTER_DRY_RUN = 'Run it again without --dry-run to write exactly this, or with it to start afresh.';

export function* consolidation(input: ConsolidateInput): Flow<Ending> {
  const plan = FORMATS[input.format].open(input.files);
  const { choose, ask } = makeAsker(plan);
  // A task spec is backed up first, as Flywheel does it. Of a Markdown plan, only the files that change are.
  const backsUpFirst = input.format === 'task-spec';
  if (backsUpFirst && !input.dry_run) yield* act('back-up', input.files);

  const refinement = yield* makeRefinement(input, plan, choose);
  if (refinement === null) {
    const text = `Consolidation stopped, because you rejected every option. ${inline(input.path)} is unchanged, and the findings are still waiting.`;
    return { text, ok: false, data: { outcome: 'aborted' } };
  }
  const diff = plan.diff(refinement.files);
  const counts = countOutcomes(refinement);
  const report = (heading: string): string =>
    isEmpty(input.agenda)
      ? `No refinements needed — ${NOUNS[input.format].toLowerCase()} is already work-ready.`
      : `${diff === '' ? HELD_ALREADY : fenced(diff, 'diff')}\n\n${summary(`${heading} — ${inline(input.name)}`, counts)}`;
  if (input.dry_run) {
    const text = `${report('Dry run, nothing written')}\n\n${AFTER_DRY_RUN}`;
    return { text, ok: true, data: { outcome: 'previewed', ...counts }, state: refinement };
  }

  const changed = input.files.filter(({ text }, at) => refinement.files[at]?.text !== text);
  if (!backsUpFirst) yield* act('back-up', changed);
  yield* act('write', { input, refinement });
  yield* notice(report(`${NOUNS[input.format]} refined`));
  const needsReview = input.format === 'markdown' && changed.length > 0;
  if (needsReview) yield* notice(BACKUPS_LEFT);
  const { next, text } = yield* (needsReview ? askAboutReview : askWhatNext)(input, ask);
  return { text, ok: true, data: { outcome: 'refined', ...counts, next }, state: refinement };
}

/** Null if the person rejects every option of a question. */
function* makeRefinement(input: ConsolidateInput, plan: Plan, choose: Choose): Flow<Refinement | null> {
  if (input.earlier) return input.earlier;
  if (isEmpty(input.agenda)) return { files: input.files, settlements: [] };
  try {
    return yield* refine(plan, input.agenda, { recheck: input.recheck, choose });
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
    const input = readInput(run);
    const plan = FORMATS[input.format].open(input.files);
    refinement = yield* makeRefinement(input, plan, makeAsker(plan).choose);
    return { text: '', ok: true };
  }
  advance(replay(), run);
  return refinement;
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

/** An edited plan is not approved, so work on it is not what to recommend. */
function* askAboutReview({ name, named }: ConsolidateInput, ask: AskNext): Flow<{ next: string; text: string }> {
  const command = fenced(`gainsay review ${named.map(shellWord).join(' ')}`, 'sh');
  const { option, words } = yield* ask('next', {
    title: 'Plan consolidated. What next?',
    context: 'Everything is written, whatever you answer. No reviewer has seen these edits.',
    options: [
      { id: 'review', text: 'Have it reviewed again' },
      { id: 'done', text: 'Done for now' },
      { id: 'work', text: 'Start work without a review' },
    ],
    other: 'say what should happen next',
  });
  if (option === 'review') return { next: option, text: `Have ${inline(name)} reviewed again:\n\n${command}` };
  if (option === 'work') return { next: option, text: `Implement ${inline(name)}.` };
  const lead = option === 'done' ? 'Done for now.' : `Next, in the user's words: ${inline(words)}`;
  return { next: option ?? 'other', text: `${lead}\n\nTo have the plan approved:\n\n${command}` };
}

function* askWhatNext(
  { format, in_session, name, path: stored }: ConsolidateInput,
  ask: AskNext,
): Flow<{ next: string; text: string }> {
  const { option, words } = yield* ask('next', {
    title: `${NOUNS[format]} consolidated and ready. What next?`,
    context: 'Everything is written, whatever you answer.',
    options: [
      { id: 'work', text: in_session ? 'Start /work' : 'Start work' },
      { id: 'done', text: 'Done for now' },
    ],
    other: 'say what should happen next',
  });
  const path = inline(format === 'markdown' ? name : stored);
  if (option === 'work')
    return { next: 'work', text: in_session ? `Run /work to implement ${path}.` : `Implement ${path}.` };
  if (option === 'done') return { next: 'done', text: `Done for now. ${path} is ready for work.` };
  return { next: 'other', text: `${path} is ready for work. Next, in the user's words: ${inline(words)}` };
}
