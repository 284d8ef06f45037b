import { basename, join } from 'node:path';
import { caseFor, findCase } from '../../../cases/find-case.js';
import { openCase, record } from '../../../cases/record.js';
import { newCaseName, type Round } from '../../../core/case.js';
import { GainsayError } from '../../../core/errors.js';
import { nextNumber } from '../../../core/labels.js';
import { replay } from '../../../core/replay.js';
import { sha256, slugify } from '../../../core/text.js';
import { keep, readKept } from '../../../ledger/kept.js';
import { viewLedger } from '../../../ledger/view.js';
import { splitIntoParts } from '../../../review/packet/packet.js';
import { DEFAULT_TIMEOUT_SECONDS, type Model, resolvePanel } from '../../../review/prepare/panel.js';
import { planRound, type Reference, type RoundRequest, wholeContent } from '../../../review/round/plan.js';
import { holdRound } from '../../../review/round/run-round.js';
import { documentMaterial } from '../../../subjects/document/material.js';
import { makeDocument } from '../../../subjects/document/read-document.js';
import { storedPath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { EffectHandlers, RunContext } from '../../runner/driver.js';
import { resolveRoles } from '../../runner/roles.js';
import type { ConsultEffects, PanelResult, SavedPacket } from '../flow/contract.js';
import { readScoredReply, scoreRound } from '../flow/score.js';
import restate from '../prompts/restate.md?raw';
import prompt from '../prompts/review.md?raw';
import { consultationFolder, PLAN, writeIn } from './folder.js';
import { unmaskPlan } from './original-plan.js';
import { gatherReferences } from './references.js';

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

/** A blind round on the whole plan and its references. */
function requestFor(context: RunContext, path: string, plan: string, references: Reference[]): RoundRequest {
  const material = documentMaterial(context.workspace, makeDocument(path, plan), null);
  const texts = new Map([...references, { path, text: plan }].map((file) => [file.path, file.text]));
  const paths = [...texts.keys()];
  return {
    material: {
      ...material,
      snapshot: { subjectPaths: paths, paths: () => paths, read: (one) => texts.get(one) ?? null },
    },
    references,
    panel: [],
    phase: 'plan',
    blind: true,
    fresh: false,
    full: true,
    whole: true,
    policy: {},
    history: { digest: material.subject.digest, cases: [], past: [] },
    timeoutSeconds: context.settings.timeout ?? context.config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    prompt,
    reply: { schema: null, read: readScoredReply, restate },
  };
}

export function savePacket({ plan }: { plan: string }, context: RunContext): SavedPacket | { problems: string[] } {
  const { workspace, kase } = context;
  const { references, problems } = gatherReferences(workspace, plan);
  if (problems.length > 0) return { problems };
  const content = wholeContent(kase, requestFor(context, PLAN, plan, references));
  const packet = splitIntoParts(content, Number.POSITIVE_INFINITY)?.[0]?.packet ?? '';
  const path = `packets/${sha256(packet).slice(0, 12)}.md`;
  writeIn(consultationFolder(workspace), path, packet);
  const kept = references.map((reference) => [reference.path, keep(workspace.store, 'revisions', reference.text)]);
  return { path, references: Object.fromEntries(kept) };
}

/** Each attempt is a case of its own, so no earlier finding can colour it, and only an interrupted one is resumed. */
export async function runPanel(
  { plan, packet, attempt }: Parameters<ConsultEffects['runPanel']>[0],
  context: RunContext,
): Promise<PanelResult> {
  const { workspace, scratch } = context;
  const panel = chooseReviewers(context);
  if (panel.length === 0) return { failures: [NO_REVIEWER], review: null };
  const references = Object.entries(packet.references).map(([path, digest]) => ({
    path,
    text: keptText(workspace, digest),
  }));
  const request = { ...requestFor(context, PLAN, plan, references), panel };
  const slug = `review.${attempt}.${sha256(JSON.stringify([packet.path, panel.map(({ settings }) => settings)])).slice(0, 8)}`;
  const target = { ...newCaseName(slug, null), place: null };
  try {
    const planned = planRound(workspace, findCase(viewLedger(workspace.store), slug) ?? replay(target, []), request);
    const { kase, round } = await holdRound(workspace, { target, request, plan: planned, scratch });
    return scoreRound(round, kase.findings);
  } catch (error) {
    if (error instanceof GainsayError && error.code === 'too-large') return { failures: [error.message], review: null };
    throw error;
  }
}

function keptText({ store }: Workspace, digest: string): string {
  const text = readKept(store, 'revisions', digest);
  if (text !== null) return text;
  throw new GainsayError(
    'lost-packet',
    `A reviewed text is missing from ${store.commonDir}. Restore the whole folder.`,
  );
}

/** The round's reviews are copied as they were given, and it closes there by the usual rules. */
export const publishRound: EffectHandlers<ConsultEffects>['publishRound'] = async ({ round: id, origin }, context) => {
  const { workspace: own, scratch } = context;
  if (!own.repo) return null;
  const workspace = { ...own, store: own.repo };
  const folder = consultationFolder(own);
  const source = viewLedger(own.store)
    .all()
    .flatMap(({ rounds }) => rounds)
    .find((round) => round.id === id) as Round;
  // The verdict must bind the file as it really is.
  const plan = unmaskPlan(own, keptText(own, source.subject.digest), origin);
  const { references } = gatherReferences(own, plan);
  const request = requestFor(
    { ...context, workspace },
    storedPath(own, origin ?? join(folder, PLAN)),
    plan,
    references,
  );
  const { subject } = request.material;
  const named = origin ? {} : { case: slugify(`plan ${basename(folder)}`) };

  const { target, round } = await record(workspace, (transaction) => {
    const draft = openCase(transaction, caseFor(workspace, transaction.view, subject, named));
    const copy = (): Round | undefined => draft.kase.rounds.find(({ key }) => key === id);
    if (!copy()) {
      const { references, phase, blind, panel, quorum, block_on } = source;
      const number = nextNumber(draft.kase.rounds.map((earlier) => earlier.number));
      draft.add({ type: 'round.started', number, key: id, subject, references, phase, blind, panel, quorum, block_on });
      const round = (copy() as Round).id;
      for (const { type, reviewer, part, reading, reply, usage, seconds } of source.reviews) {
        draft.add({ type, round, reviewer, part, reading, reply, usage, seconds });
      }
    }
    return { target: draft.kase, round: copy() as Round };
  });
  request.material.retain();
  const closed = await holdRound(workspace, {
    target,
    request,
    plan: { resumes: round, start: round, calls: [] },
    scratch,
  });
  return { case: closed.kase.label, outcome: closed.round.outcome ?? 'inconclusive' };
};
