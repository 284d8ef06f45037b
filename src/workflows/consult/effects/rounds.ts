import { errorMessage, GainsayError, hasCode } from '../../../core/errors.js';
import { sha256 } from '../../../core/text.js';
import { keep, readKept } from '../../../ledger/kept.js';
import { splitIntoParts } from '../../../review/packet/packet.js';
import { type Model, resolvePanel } from '../../../review/prepare/panel.js';
import { planRound, type RoundRequest, wholeContent } from '../../../review/round/plan.js';
import { holdRound } from '../../../review/round/run-round.js';
import { documentMaterial } from '../../../subjects/document/material.js';
import { makeDocument } from '../../../subjects/document/read-document.js';
import type { EffectHandlers, RunContext } from '../../runner/driver.js';
import type { ResolvedSettings } from '../../runner/session.js';
import type { ConsultEffects, SavedPacket } from '../flow/contract.js';
import { readScoredReply, scoreRound } from '../flow/score.js';
import restate from '../prompts/restate.md?raw';
import prompt from '../prompts/review.md?raw';
import { consultationFolder, writeIn } from './folder.js';
import { findPlanCase } from './plan-case.js';
import { gatherReferences } from './references.js';

type Handlers = EffectHandlers<ConsultEffects>;

export const NO_REVIEWER = 'No model is there to review the plan. Install an agent CLI, or give --reviewer SPEC.';

/** The models that were named, else one: another than the author's where there is a choice. */
export function chooseReviewers({ workspace, config, settings, roles }: ResolvedSettings): Model[] {
  const panel = settings.reviewers?.length ? resolvePanel(workspace, config, settings.reviewers) : [roles.independent];
  return panel.filter((one): one is Model => Boolean(one?.agent));
}

/** A blind round on the whole plan and its references, in the plan's case. */
function prepareRound(context: RunContext, plan: string, digests: SavedPacket['references']) {
  const { workspace, document, target, kase, history } = findPlanCase(context, plan);
  const { path } = document.subject;
  // Reviewers read the copy, whose names for its references are those in the packet.
  const { pieces } = documentMaterial(workspace, makeDocument(path, plan));
  const material = { ...documentMaterial(workspace, document), pieces };
  const references = Object.entries(digests).map(([path, digest]) => ({ path, text: readSaved(context, digest) }));
  const texts = new Map([...references, { path, text: plan }].map((file) => [file.path, file.text]));
  const paths = [...texts.keys()];
  const snapshot = { subjectPaths: paths, paths: () => paths, read: (one: string) => texts.get(one) ?? null };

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
    history,
    timeoutSeconds: context.timeoutSeconds,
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
    const occasion = `consult ${sha256(consultationFolder(context.workspace)).slice(0, 12)} ${iteration}`;
    const planned = planRound(workspace, kase, { ...request, occasion });
    const held = await holdRound(workspace, { target, request, plan: planned, scratch: context.scratch });
    return scoreRound(held.kase, held.round);
  } catch (error) {
    if (hasCode(error, 'too-large')) return { failures: [errorMessage(error)], review: null };
    throw error;
  }
};
