import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lastActivity } from '../../../core/case.js';
import { sha256, shellWord } from '../../../core/text.js';
import { localPath } from '../../../git/repository.js';
import { projectRoot } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { consultationPlace, consultationRoot, findConsultation } from '../../runner/find-run.js';
import type { Consultation } from '../flow/state.js';

export interface ConsultationSummary {
  /** What `next` and `consult --resume` take: its slug, or its folder if that is under another root. */
  case: string;
  folder: string;
  /** What it is doing or waiting for, as `consultation.md` has it. */
  next_step: string;
  command: string;
  updated: string;
}

/** Consultations under the default root are found by listing it. Each of the others leaves its path in this folder. */
function locatePointers({ repo }: Workspace): string | null {
  return repo && localPath(repo, 'consultations');
}

export function rememberConsultation(workspace: Workspace, folder: string): void {
  const pointers = locatePointers(workspace);
  if (!pointers || dirname(folder) === consultationRoot(workspace)) return;
  mkdirSync(pointers, { recursive: true });
  writeFileSync(join(pointers, sha256(folder).slice(0, 16)), folder);
}

/** The unfinished consultations about this project, the latest first. */
export function listConsultations(workspace: Workspace): ConsultationSummary[] {
  const elsewhere = listPaths(locatePointers(workspace)).map((pointer) => readFileSync(pointer, 'utf8'));
  const summaries = [...listPaths(consultationRoot(workspace)), ...elsewhere].flatMap((folder) => {
    const nextStep = readNextStep(folder);
    if (nextStep === null) return [];
    const { workspace: there, label } = consultationPlace(workspace, folder);
    const kase = findConsultation(there);
    const run = kase?.runs.at(-1);
    if (!kase || !run || run.ending) return [];
    if ((run.input as Consultation).territory !== projectRoot(workspace)) return [];
    const command = `gainsay consult --resume ${shellWord(label)}`;
    return { case: label, folder, next_step: nextStep, command, updated: lastActivity(kase) };
  });
  return summaries.sort((a, b) => b.updated.localeCompare(a.updated));
}

function listPaths(folder: string | null): string[] {
  return folder !== null && existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}

/** Null if the consultation has ended, since only an unfinished one numbers a next question. This saves a call to git. */
function readNextStep(folder: string): string | null {
  const record = join(folder, 'consultation.md');
  if (!existsSync(record) || !existsSync(join(folder, 'ledger.git'))) return null;
  return /^## Next step\s+(.+)\s+Next question number: /m.exec(readFileSync(record, 'utf8'))?.[1] ?? null;
}
