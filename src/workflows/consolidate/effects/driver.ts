import { existsSync, lstatSync, rmSync, statSync } from 'node:fs';
import { record } from '../../../cases/record.js';
import { errorMessage, GainsayError } from '../../../core/errors.js';
import { hasStep } from '../../../core/run.js';
import { sha256, shellWord } from '../../../core/text.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { prepareForUserFile } from '../../../credentials/restore.js';
import { SIDECAR_SUFFIX } from '../../../formats/flywheel/session.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import { decideByAnswer } from '../../../verdicts/decide.js';
import { writeFeedback } from '../../../verdicts/feedback.js';
import { absolutePath, readTextFile, typedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Driver, EffectHandlers, RunContext } from '../../runner/driver.js';
import type { ConsolidateEffects, ConsolidateInput, Refinement, SavedFile } from '../flow/contract.js';
import { containsRefinement, isRefinedFrom } from '../flow/earlier-refinement.js';
import { consolidation } from '../flow/workflow.js';

const effects: EffectHandlers<ConsolidateEffects> = {
  async 'back-up'(spec, context) {
    const { workspace, kase } = context;
    const path = spec.path + SIDECAR_SUFFIX;
    // A link could lead anywhere, so it is replaced and not followed.
    if (lstatSync(absolutePath(workspace, path), { throwIfNoEntry: false })?.isSymbolicLink()) {
      rmSync(absolutePath(workspace, path));
    }
    const text = readMasked(workspace, path);
    if (text === spec.text || (text !== null && isRefinedFrom(spec.text, text))) return null;
    if (text !== null) {
      await record(workspace, (transaction) => {
        transaction.draft(kase).add({ type: 'file.consumed', digest: sha256(text), text });
      });
    }
    save(context, { path, text: spec.text }, spec);
    return null;
  },

  async write({ input, refinement }, context) {
    const { workspace, kase } = context;
    const { spec, findings_file } = input;
    const text = readMasked(workspace, spec.path);
    if (text === spec.text) {
      if (text !== refinement.text) save(context, { ...spec, text: refinement.text }, spec);
    } else if (text === null || !containsRefinement(text, input, refinement)) {
      throw new GainsayError(
        'spec-changed',
        `${typedPath(workspace, spec.path)} was ${text === null ? 'deleted' : 'edited'} during consolidation, so nothing was written. ` +
          `Undo that and run "gainsay next ${shellWord(kase.label)}", or run "gainsay consolidate" again to start from the spec as it is now.`,
      );
    }
    await answerFindings(context, input, refinement);
    if (findings_file) deleteFindingsFile(workspace, findings_file);
    return null;
  },
};

/** The file's text as a run holds it, with its credentials masked. */
function readMasked(workspace: Workspace, stored: string): string | null {
  const text = readReal(workspace, stored);
  return text && maskCredentials(text);
}

function readReal(workspace: Workspace, stored: string): string | null {
  const path = absolutePath(workspace, stored);
  return existsSync(path) ? readTextFile(path, typedPath(workspace, stored)) : null;
}

/** Writes a file with the real credentials and the permissions of `spec`. */
function save({ workspace, kase }: RunContext, { path, text }: SavedFile, spec: SavedFile): void {
  const real = prepareForUserFile(text, readReal(workspace, spec.path) ?? '');
  try {
    const { mode } = statSync(absolutePath(workspace, spec.path));
    replaceFile(absolutePath(workspace, path), real, { mode });
  } catch (error) {
    throw new GainsayError(
      'unwritable-file',
      `${typedPath(workspace, path)} cannot be written: ${errorMessage(error)}. Mend that and run "gainsay next ${shellWord(kase.label)}".`,
    );
  }
}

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
    const now = readMasked(workspace, path);
    if (now === text) rmSync(absolutePath(workspace, path));
    else if (now !== null) workspace.warn(`${shown} changed during consolidation, so it is kept. Consolidate again.`);
  } catch (error) {
    workspace.warn(`The spec is refined, but ${shown} was not deleted: ${errorMessage(error)}`);
  }
}

/** A run that has written the spec has only its last question left, and must integrate nothing twice. */
function restart({ workspace, run }: RunContext): ConsolidateInput {
  const input = run.input as ConsolidateInput;
  if (!hasStep(run, 'write')) return input;
  const text = readMasked(workspace, input.spec.path) ?? input.spec.text;
  return { ...input, spec: { ...input.spec, text }, findings_file: null, earlier: { text, settlements: [] } };
}

export const driver: Driver = {
  version: 3,
  flow: (input) => consolidation(input as ConsolidateInput),
  restart,
  effects,
  see: () => null,
};
