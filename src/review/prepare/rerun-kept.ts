import { readCase } from '../../cases/find-case.js';
import { readHistory } from '../../cases/related-cases.js';
import { viewLedger } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Prepared } from './prepare-review.js';

/** Reruns the reproductions of earlier rounds, with no model. Gives the review as their results have left it. */
export async function rerunKept(workspace: Workspace, prepared: Prepared, scratch: string): Promise<Prepared> {
  const { request, config, target } = prepared;
  const { subject } = request.material;
  const { cases } = request.history;
  const hasAny = cases.some(({ findings }) => findings.some(({ reproduction }) => reproduction));
  if (subject.kind !== 'change' || !hasAny) return prepared;

  const { rerunBeforeRound } = await import('../../proof/rerun.js');
  if (!(await rerunBeforeRound(workspace, { cases, subject, config, scratch }))) return prepared;
  const view = viewLedger(workspace.store);
  const kase = readCase(view, target);
  return { ...prepared, view, kase, request: { ...request, history: readHistory(workspace, view, subject, kase) } };
}
