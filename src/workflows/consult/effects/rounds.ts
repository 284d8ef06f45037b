import { basename, join } from 'node:path';
import { caseFor, readCase, requireCase } from '../../../cases/find-case.js';
import { record } from '../../../cases/record.js';
import { readHistory } from '../../../cases/related-cases.js';
import { GainsayError } from '../../../core/errors.js';
import { isStandIn } from '../../../core/finding.js';
import { sha256, slugify } from '../../../core/text.js';
import { keep, readKept } from '../../../ledger/kept.js';
import { viewLedger } from '../../../ledger/view.js';
import { splitIntoParts } from '../../../review/packet/packet.js';
import { DEFAULT_TIMEOUT_SECONDS, type Model, resolvePanel } from '../../../review/prepare/panel.js';
import { planRound, type RoundRequest, wholeContent } from '../../../review/round/plan.js';
import { holdRound } from '../../../review/round/run-round.js';
import { documentMaterial } from '../../../subjects/document/material.js';
import { makeDocument } from '../../../subjects/document/read-document.js';
import { storedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { EffectHandlers, RunContext } from '../../runner/driver.js';
import { resolveRoles } from '../../runner/roles.js';
import type { ConsultEffects, SavedPacket } from '../flow/contract.js';
import { readScoredReply, scoreRound } from '../flow/score.js';
import type { Consultation } from '../flow/state.js';
import restate from '../prompts/restate.md?raw';
import prompt from '../prompts/review.md?raw';
import { consultationFolder, PLAN, writeIn } from './folder.js';
import { unmaskPlan } from './original-plan.js';
import { gatherReferences } from './references.js';

type Handlers = EffectHandlers<ConsultEffects>;

export const NO_REVIEWER = 'No model is there to review the plan. Install an agent CLI, or give --reviewer SPEC.';

/** The models that were named, else one: another than the author's where there is a choice. */
export function chooseReviewers({
  workspace,
  config,
  settings,
}: Pick<RunContext, 'workspace' | 'config' | 'settings'>): Model[] {
  const { independent } = resolveRoles(workspace, config, settings);
  const panel = settings.reviewers?.length ? resolvePanel(workspace, config, settings.reviewers) : [independent];
  return panel.filter((one): one is Model => Boolean(one?.agent));
}

/** Rounds are recorded in the repository's ledger. Outside a repository they stay in the consultation's own. */
function withProjectLedger(workspace: Workspace): Workspace {
  return { ...workspace, store: workspace.repo ?? workspace.store };
}

/** A blind round on the whole plan and its references, in the plan's case. */
function prepareRound(context: RunContext, plan: string, digests: SavedPacket['references']) {
  const workspace = withProjectLedger(context.workspace);
  const folder = consultationFolder(context.workspace);
  const origin = (context.run.input as Consultation).origin?.path ?? null;
  const path = storedPath(workspace, origin ?? join(folder, PLAN));
  // The verdict must be for the file as it really is. Its credentials are masked again on the way to a reviewer.
  const material = documentMaterial(workspace, makeDocument(path, unmaskPlan(context.workspace, plan, origin)), null);
  const references = Object.entries(digests).map(([path, digest]) => ({ path, text: readSaved(context, digest) }));
  const texts = new Map([...references, { path, text: plan }].map((file) => [file.path, file.text]));
  const paths = [...texts.keys()];
  const snapshot = { subjectPaths: paths, paths: () => paths, read: (one: string) => texts.get(one) ?? null };

  const view = viewLedger(workspace.store);
  const target = caseFor(
    workspace,
    view,
    material.subject,
    origin ? {} : { case: slugify(`plan ${basename(folder)}`) },
  );
  const kase = readCase(view, target);
  const request: RoundRequest = {
    material: { ...material, snapshot },
    references,
    panel: chooseReviewers(context),
    phase: 'plan',
    blind: true,
    fresh: false,
    full: true,
    whole: true,
    policy: {},
    history: readHistory(workspace, view, material.subject, kase),
    timeoutSeconds: context.settings.timeout ?? context.config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    prompt,
    reply: { schema: null, read: readScoredReply, restate },
  };
  return { workspace, target, kase, request };
}

function readSaved({ workspace: { store } }: RunContext, digest: string): string {
  const text = readKept(store, 'revisions', digest);
  if (text !== null) return text;
  throw new GainsayError('lost-packet', `A reference is missing from ${store.commonDir}. Restore the whole folder.`);
}

export const savePacket: Handlers['savePacket'] = ({ plan }, context) => {
  const { workspace } = context;
  const gathered = gatherReferences(workspace, plan);
  if (gathered.problems.length > 0) return { problems: gathered.problems };
  const references = Object.fromEntries(
    gathered.references.map(({ path, text }) => [path, keep(workspace.store, 'revisions', text)]),
  );
  const { kase, request } = prepareRound(context, plan, references);
  const packet = splitIntoParts(wholeContent(kase, request), Number.POSITIVE_INFINITY)?.[0]?.packet ?? '';
  const path = `packets/${sha256(packet).slice(0, 12)}.md`;
  writeIn(consultationFolder(workspace), path, packet);
  return { path, references };
};

export const runPanel: Handlers['runPanel'] = async ({ plan, packet, iteration }, context) => {
  const { workspace, target, kase, request } = prepareRound(context, plan, packet.references);
  if (request.panel.length === 0) return { failures: [NO_REVIEWER], review: null };
  try {
    const occasion = `${consultationFolder(context.workspace)} ${iteration}`;
    const planned = planRound(workspace, kase, { ...request, occasion });
    const held = await holdRound(workspace, { target, request, plan: planned, scratch: context.scratch });
    return scoreRound(held.kase, held.round, workspace.repo !== null);
  } catch (error) {
    if (error instanceof GainsayError && error.code === 'too-large') return { failures: [error.message], review: null };
    throw error;
  }
};

export const answerFindings: Handlers['answerFindings'] = ({ case: label, answers }, context) => {
  const workspace = withProjectLedger(context.workspace);
  return record(workspace, (transaction) => {
    const draft = transaction.draft(requireCase(transaction.view, label));
    const listOpen = () => draft.kase.findings.filter(({ state }) => state === 'open');
    const address = (finding: string, text: string) =>
      draft.add({ type: 'finding.answered', finding, disposition: { workflow: 'respond', answer: 'addressed', text } });
    for (const { finding, text } of answers) if (listOpen().some(({ id }) => id === finding)) address(finding, text);
    // A request for changes that listed only minor findings has a stand-in, which nobody else would answer.
    if (listOpen().every(isStandIn)) for (const { id } of listOpen()) address(id, 'Each listed finding was applied.');
    return null;
  });
};
