import { rmSync } from 'node:fs';
import { record } from '../../../cases/record.js';
import { errorMessage } from '../../../core/errors.js';
import { hasStep } from '../../../core/run.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import { writeFeedback } from '../../../verdicts/feedback.js';
import { absolutePath, typedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Driver, EffectHandlers, RunContext } from '../../runner/driver.js';
import {
  type ConsolidateEffects,
  type ConsolidateInput,
  type Refinement,
  readInput,
  type SavedFile,
} from '../flow/contract.js';
import { consolidation } from '../flow/workflow.js';
import { backUp, readForRun, refuseIfChanged, writePlan } from './plan-files.js';

const effects: EffectHandlers<ConsolidateEffects> = {
  'back-up': backUp,
  async write({ input, refinement }, context) {
    writePlan(context, input, refinement);
    await answerFindings(context, input, refinement);
    if (input.findings_file) deleteFindingsFile(context.workspace, input.findings_file);
  },
};

/** Each of the case's findings is answered with the line that the spec now has for it. */
async function answerFindings(
  context: RunContext,
  { agenda }: ConsolidateInput,
  { settlements }: Refinement,
): Promise<void> {
  const { workspace, config } = context;
  const findings = new Map([...agenda.findings, ...agenda.questions].map(({ id, finding }) => [id, finding]));
  const kase = await record(workspace, (transaction) => {
    const draft = transaction.draft(context.kase);
    const open = new Set(draft.kase.findings.filter(({ state }) => state === 'open').map(({ id }) => id));
    for (const settlement of settlements) {
      const { id, outcome, line } = settlement;
      const raisedBy = agenda.questions.find((question) => question.id === id)?.raised_by;
      if (settlement.outcome === 'decided' && raisedBy)
        decideByAnswer(draft, raisedBy, { text: line, via: settlement.via });
      const finding = findings.get(id);
      if (!finding || !open.delete(finding)) continue;
      const answer = outcome === 'deferred' ? 'deferred' : 'addressed';
      const text = outcome === 'integrated' ? `Integrated into the tasks. ${line}` : line;
      draft.add({ type: 'finding.answered', finding, disposition: { workflow: 'respond', answer, text } });
    }
    return draft.kase;
  });
  if (config.feedback !== 'off') await writeFeedback(workspace, kase);
}

/** The file is deleted only if it is still what the run's input holds. */
function deleteFindingsFile(workspace: Workspace, { path, text }: SavedFile): void {
  const shown = typedPath(workspace, path);
  try {
    const now = readForRun(workspace, path);
    if (now === text) rmSync(absolutePath(workspace, path));
    else if (now !== null) workspace.warn(`${shown} changed during consolidation, so it is kept. Consolidate again.`);
  } catch (error) {
    workspace.warn(`The plan is refined, but ${shown} was not deleted: ${errorMessage(error)}`);
  }
}

/** A run that has written the spec has only its last question left, and must integrate nothing twice. */
function restart({ workspace, run }: RunContext): ConsolidateInput {
  const input = readInput(run);
  if (!hasStep(run, 'write')) return input;
  const files = input.files.map(({ path, text }) => ({ path, text: readForRun(workspace, path) ?? text }));
  return { ...input, files, findings_file: null, earlier: { files, settlements: [] } };
}

export const driver: Driver = {
  version: 5,
  flow: consolidation,
  restart,
  effects,
  beforeTask(context) {
    if (!hasStep(context.run, 'write')) refuseIfChanged(context);
  },
};
