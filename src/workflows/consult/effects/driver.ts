import type { Driver, EffectHandlers } from '../../runner/driver.js';
import type { ConsultEffects, ConsultSeen } from '../flow/contract.js';
import type { Consultation } from '../flow/state.js';
import { consult } from '../flow/workflow.js';
import { consultationFolder, editedPlan, PLAN, readPlan, writeIn, writePlan, writeRecord } from './folder.js';
import { replaceOrigin } from './original-plan.js';
import { answerFindings, inspectCase } from './plan-case.js';
import { gatherReferences, readReference } from './references.js';
import { restoreConsultation } from './restore.js';
import { runPanel, savePacket } from './rounds.js';

const effects: EffectHandlers<ConsultEffects> = {
  saveRecord({ text }, { workspace, run }) {
    const copy = writeRecord(consultationFolder(workspace), text, (run.input as Consultation).earlier);
    if (copy) workspace.warn(`consultation.md was edited, which has no effect. Your version is now ${copy}.`);
  },
  findEdit({ known }, { workspace }) {
    const folder = consultationFolder(workspace);
    if (readPlan(folder) === null) writeIn(folder, PLAN, known);
    return editedPlan(folder, known);
  },
  savePlan({ text, known }, { workspace }) {
    const folder = consultationFolder(workspace);
    const edited = editedPlan(folder, known, text);
    if (edited !== null) return edited;
    gatherReferences(workspace, text);
    writePlan(folder, text);
    return null;
  },
  savePacket,
  runPanel,
  replaceOrigin: ({ plan, origin }, { workspace }) => replaceOrigin(workspace, plan, origin),
  inspectCase,
  answerFindings,
};

export const driver: Driver = {
  version: 4,
  flow: consult,
  restart: ({ workspace, run }) => restoreConsultation(consultationFolder(workspace), run),
  effects,
  see: ({ workspace }): ConsultSeen => ({ referenceProblem: (name) => readReference(workspace, name).problem }),
};
