import { keep } from '../../ledger/kept.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';
import { listNamedPaths, type Selector } from '../select.js';
import { withoutProgress } from './progress.js';
import { type Plan, readPlan } from './read-plan.js';

/** The plan that a verdict is for: the files as they are now, less the ticks made since their approval. */
export function readCurrentPlan(workspace: Workspace, view: LedgerView, selector: Selector): Plan {
  return withoutProgress(view, readPlan(workspace, view, listNamedPaths(selector)));
}

export function keepPlan({ store }: Workspace, { documents }: Plan): void {
  for (const { text } of documents) keep(store, 'revisions', text);
}

/** Keeps the plan's texts, and gives its subject as a verdict must record it. */
export async function retainPlan(workspace: Workspace, plan: Plan): Promise<Plan['subject']> {
  keepPlan(workspace, plan);
  return (await import('../document/open-boxes.js')).withOpenBoxes(plan);
}
