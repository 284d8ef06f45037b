import { existsSync } from 'node:fs';
import type { Run } from '../../../core/run.js';
import { readTextFile } from '../../../workspace/files.js';
import { readEarlierRecord } from '../flow/migrate.js';
import { type Consultation, newConsultation } from '../flow/state.js';
import { editedPlan, fileIn, RECORD } from './folder.js';

/** Where a consultation of another version stood, read from its `consultation.md` and `plan.md`. */
export function restoreConsultation(folder: string, run: Run): Consultation {
  const { territory, request, origin, target, maximum } = run.input as Consultation;
  const plan = editedPlan(folder) ?? (run.input as Consultation).plan;
  const fresh = { ...newConsultation({ folder, territory, request }), origin, target, maximum, plan };
  const path = fileIn(folder, RECORD);
  if (!existsSync(path)) return fresh;

  // The latest decisions may not have reached the plan yet. They are listed separately, so that the next revision adds them.
  const state = readEarlierRecord(fresh, readTextFile(path), plan);
  const [all] = state.answers;
  if (!all) return state;
  const decisions = all.words.split(/\n\n(?=\*\*D\d+\. )/);
  const planned = decisions.filter((text) => plan?.includes(text));
  const groups = [planned, decisions.filter((text) => !planned.includes(text))].filter((group) => group.length > 0);
  const answers = groups.map((group) => ({ ...all, words: group.join('\n\n') }));
  return { ...state, answers, planned: Math.min(planned.length, 1) };
}
