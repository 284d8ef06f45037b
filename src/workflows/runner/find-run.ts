import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findCase } from '../../cases/find-case.js';
import { type Case, newCaseName } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { Run } from '../../core/run.js';
import { bareStore } from '../../git/repository.js';
import { viewLedger } from '../../ledger/view.js';
import { homeFolder, type Workspace } from '../../workspace/workspace.js';
import type { RunOptions, RunPlace } from './session.js';

export interface Located {
  place: RunPlace;
  kase: Case;
  run: Run;
}

export function consultationRoot({ env }: Workspace): string {
  return join(homeFolder(env), '.consultant');
}

/** A consultation's ledger is inside its folder. Only one under the default root can be found again by its slug. */
export function consultationPlace(workspace: Workspace, folder: string): RunPlace {
  const store = bareStore(join(folder, 'ledger.git'), workspace.env);
  const label = dirname(folder) === consultationRoot(workspace) ? basename(folder) : folder;
  return { workspace: { ...workspace, store }, label };
}

/** The case that holds a consultation's runs, in its own ledger. */
export const CONSULTATION = { ...newCaseName('consultation', null), place: null };

export function findConsultation({ store }: Workspace): Case | null {
  return findCase(viewLedger(store), CONSULTATION.slug);
}

/** The run that a `case` names: of a case here, or of a consultation by slug or by path. An unfinished one comes first. */
export function locateRun(workspace: Workspace, { case: name, namesOnly }: RunOptions & { case: string }): Located {
  const found: Located[] = [];
  const add = (place: RunPlace, kase: Case | null | undefined): void => {
    const run = kase?.runs.at(-1);
    if (kase && run) found.push({ place, kase, run });
  };
  const own = findCase(viewLedger(workspace.store), name);
  add({ workspace, label: own?.label ?? name }, own);
  const isSlug = /^[^\\/.][^\\/]*$/.test(name);
  const folder = resolve(isSlug ? consultationRoot(workspace) : workspace.cwd, name);
  const there = consultationPlace(workspace, folder).workspace;
  if ((isSlug || !namesOnly) && existsSync(there.store.commonDir)) {
    add({ workspace: there, label: isSlug ? name : folder }, findConsultation(there));
  }
  const located = found.find(({ run }) => !run.ending) ?? found[0];
  if (located) return located;
  throw new GainsayError(
    'unknown-run',
    `"${name}" has no run of consult, consolidate, prove or receive. Give the case that it printed.`,
  );
}
