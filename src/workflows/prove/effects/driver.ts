import type { EventBody } from '../../../core/events.js';
import { inParallel } from '../../../core/in-parallel.js';
import type { Reproduction } from '../../../core/proof.js';
import type { ChangeSubject } from '../../../core/subject.js';
import type { Draft } from '../../../ledger/append.js';
import { DECLINED, openRunner, type ReproductionRunner } from '../../../proof/runner.js';
import { noteWrittenHere } from '../../../proof/written-here.js';
import { openCheckout } from '../../../subjects/select.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Driver, EffectContext, EffectHandlers } from '../../runner/driver.js';
import type { ProveEffects, ProveInput, Setback, Target } from '../flow/contract.js';
import { proving } from '../flow/workflow.js';
import { approvalBy } from './approval.js';
import { reportProofs } from './report.js';
import { readCurrentChange } from './revisions.js';

const OUTPUT_SHOWN = 6000;
const BASE_RESULTS = { passes: 'regression', unclear: 'new-code', fails: 'already-so' } as const;

/** One for each call of the workflow runner, so that a second try finds the first one's builds. */
const runners = new WeakMap<Workspace, ReproductionRunner>();

const effects: EffectHandlers<ProveEffects> = {
  async try(attempts, context) {
    const { workspace, config, scratch, person, kase } = context;
    const approve = approvalBy(workspace, person);
    const runner =
      runners.get(workspace) ??
      (await openRunner(workspace, openCheckout(workspace, scratch, true), { config, approve }));
    runners.set(workspace, runner);
    const current = await readCurrentChange(workspace, kase);
    const setbacks: (Setback | null)[] = [];
    await inParallel([...attempts.entries()], runner.atOnce, async ([index, { target, reproduction }]) => {
      const name = `${target.label}'s reproduction`;
      workspace.progress({ kind: 'started', name, task: 'running' });
      const setback = await tryReproduction(context, runner, { target, reproduction, current });
      const detail = setback ? 'it shows nothing' : 'it shows the defect';
      workspace.progress({ kind: 'finished', name, result: 'done', detail });
      setbacks[index] = setback;
    });
    return setbacks;
  },

  'give-up'(reasons, { alongside }) {
    alongside((draft) => draft.add(...reasons.map((one): EventBody => ({ type: 'finding.not-reproduced', ...one }))));
  },

  report: (request, { workspace, config, kase }) => reportProofs(workspace, config, kase, request),
};

/** Runs it on the reviewed code and, if it fails there as it should, on the base and on the code as it is now. */
async function tryReproduction(
  { workspace, alongside }: EffectContext,
  runner: ReproductionRunner,
  { target, reproduction, current }: { target: Target; reproduction: Reproduction; current: ChangeSubject },
): Promise<Setback | null> {
  const { id: finding, reviewed } = target;
  const { trial, output } = await runner.run(reproduction, reviewed.tree);
  if (trial.result !== 'fails') {
    const reason = trial.reason ?? 'Its command passes on the reviewed code.';
    return { reason, output: shortenMiddle(output), final: reason === DECLINED };
  }
  const base = BASE_RESULTS[(await runner.run(reproduction, reviewed.baseTree)).trial.result];
  const now = current.new_tree === reviewed.tree ? null : (await runner.run(reproduction, current.new_tree)).trial;
  noteWrittenHere(workspace.store, reproduction);
  alongside((draft: Draft) => {
    const { digest } = reviewed;
    const [event] = draft.add({ type: 'finding.reproduced', finding, reproduction, base, digest, trial });
    if (event && now)
      draft.add({ type: 'reproduction.ran', finding, reproduced: event.id, digest: current.digest, trial: now });
  });
  return null;
}

/** A compiler's first error is at the start of its output, and a test runner's summary at the end. */
function shortenMiddle(output: string): string {
  const half = OUTPUT_SHOWN / 2;
  return output.length <= OUTPUT_SHOWN ? output : `${output.slice(0, half)}\n[…]\n${output.slice(-half)}`;
}

export const driver: Driver = {
  // Version 1 stands for the runs of the first release, which had no `prove`.
  version: 2,
  flow: proving,
  restart: ({ run }) => run.input as ProveInput,
  effects,
};
