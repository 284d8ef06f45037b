import { GainsayError } from '../core/errors.js';
import type { Subject } from '../core/subject.js';
import { isRetained } from '../ledger/kept.js';
import type { LedgerView } from '../ledger/view.js';
import { ensureConfigLoaded } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { changeKind } from './change/kind.js';
import { documentKind } from './document/kind.js';
import { documentSetKind } from './document-set/kind.js';
import { isDocumentSet } from './document-set/read-plan.js';
import type { CurrentSubject, KeptMaterial, SubjectKind } from './material.js';
import { hasChangeFlag, listNamedPaths, type Selector } from './select.js';

const KINDS: Record<Subject['kind'], SubjectKind> = {
  change: changeKind,
  document: documentKind,
  'task-spec': documentKind,
  documents: documentSetKind,
};

export function kindFor(subject: Subject): SubjectKind {
  return KINDS[subject.kind];
}

/** The kind of subject that a command's arguments choose. */
export function chooseKind(workspace: Workspace, selector: Selector): SubjectKind {
  const named = listNamedPaths(selector);
  if (named.length === 0) return changeKind;
  if (!hasChangeFlag(selector)) return isDocumentSet(workspace, named) ? documentSetKind : documentKind;
  throw new GainsayError('usage', 'Name a file, or choose a change with --staged, --base or --commit, not both.');
}

export async function readSubject(
  workspace: Workspace,
  view: LedgerView,
  selector: Selector,
  lasting = false,
): Promise<CurrentSubject> {
  await ensureConfigLoaded(workspace);
  return chooseKind(workspace, selector).read({ workspace, view, lasting }, selector, async (current) => current);
}

export function selectorFor(workspace: Workspace, subject: Subject): Selector {
  return kindFor(subject).select(workspace, subject);
}

export function describeSubject(workspace: Workspace, subject: Subject): string {
  return kindFor(subject).describe(workspace, subject);
}

/** Gives a function that opens an earlier revision, or gives null if that is not on this machine. */
export async function loadReopener(
  workspace: Workspace,
  scratch: string,
): Promise<(subject: Subject) => KeptMaterial | null> {
  const loading = Object.entries(KINDS).map(async ([name, kind]) => [name, await kind.loadMaterialReader()] as const);
  const readers = new Map(await Promise.all(loading));
  return (subject) =>
    (isRetained(workspace.store, subject) && readers.get(subject.kind)?.reopenMaterial(workspace, scratch, subject)) ||
    null;
}
