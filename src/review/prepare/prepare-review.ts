import { isDeepStrictEqual } from 'node:util';
import { caseFor, readCase } from '../../cases/find-case.js';
import type { CaseTarget } from '../../cases/record.js';
import { readHistory } from '../../cases/related-cases.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { FeedbackTarget } from '../../core/events.js';
import { joinNames } from '../../core/text.js';
import { type LedgerView, viewLedger } from '../../ledger/view.js';
import { refuseEditedFeedback } from '../../subjects/document/refuse-to-send.js';
import { chooseKind, describeSubject } from '../../subjects/kinds.js';
import type { Material } from '../../subjects/material.js';
import type { Selector } from '../../subjects/select.js';
import { type FeedbackOptions, feedbackTarget } from '../../verdicts/feedback.js';
import { type Config, loadConfig, policyFor } from '../../workspace/config.js';
import { typedPath } from '../../workspace/files.js';
import type { Context, Workspace } from '../../workspace/workspace.js';
import { NO_BRIEFING } from '../packet/briefing.js';
import reviewerPrompt from '../prompts/reviewer.md?raw';
import type { RoundRequest } from '../round/plan.js';
import { holdToLastPlan, holdToPlan } from './against.js';
import { type BaseSettings, readBaseSettings } from './base-settings.js';
import { leaveOutUnusableClis } from './default-panel.js';
import { gatherBriefing } from './gather-briefing.js';
import { DEFAULT_TIMEOUT_SECONDS, type Model, resolvePanel } from './panel.js';
import { noteTypedReferences, readReferences, recallReferences, roundToRemember } from './references.js';
import { listWarnings } from './warnings.js';

export interface ReviewOptions extends Context, Selector, FeedbackOptions {
  /** Each as `[NAME=]SPEC`, or a configured name. By default the configured panel, else lint and the agent CLIs. */
  reviewers?: string[] | undefined;
  /** Files or folders that reviewers get beside the subject, such as the approved plan. By default those of the case's last round. */
  refs?: string[] | undefined;
  /** What reviewers should look at first. By default that of the case's last round. */
  focus?: string | undefined;
  /** What the author says the work is for, beside its commit messages: a pull request's title and description. */
  description?: string | undefined;
  /** The plan to hold a change to: a file or a folder, or several. By default that of the case's last round; `[]` for none. */
  against?: string | string[] | undefined;
  case?: string | undefined;
  /** Open a new case, even if one could be continued. */
  new?: boolean | undefined;
  /** Call every reviewer, even if nothing has changed. */
  fresh?: boolean | undefined;
  /** Send the whole change, even to a reviewer that has read most of it. */
  full?: boolean | undefined;
  /** Reviewers get the packet alone: no files, no briefing, and nothing of earlier rounds. */
  blind?: boolean | undefined;
  /** The subject is a stranger's work, so a reviewer that cannot be confined to its copy gets no files. */
  untrusted?: boolean | undefined;
  /** Read the repository's configuration from this commit, in place of the work tree. */
  policyFrom?: string | undefined;
  phase?: string | undefined;
  /** Seconds for each call. */
  timeout?: number | undefined;
  /** Go past the limit on rounds since the last approval. */
  anotherRound?: boolean | undefined;
  /** The most estimated input tokens that the round may send. */
  maxTokens?: number | undefined;
}

/** Everything about a review that can be settled, and refused, before any call. */
export interface Prepared {
  config: Config;
  view: LedgerView;
  target: CaseTarget;
  /** With no events, if it is new. */
  kase: Case;
  request: RoundRequest;
  feedback: FeedbackTarget | null;
}

/** Unless `lasting`, nothing is written to the repository. */
export async function prepareReview(
  workspace: Workspace,
  options: ReviewOptions,
  scratch: string,
  lasting: boolean,
): Promise<Prepared> {
  if (options.timeout !== undefined && !(options.timeout > 0)) {
    throw new GainsayError('usage', 'The timeout must be a number of seconds above 0.');
  }
  const config = await loadConfig(workspace, options.policyFrom);
  const examined = await leaveOutUnusableClis(workspace, config, options.reviewers);
  const chosen = resolvePanel(workspace, examined, options.reviewers);
  const panel = options.untrusted ? chosen.map((one) => (one.agent ? confine(one) : one)) : chosen;
  const view = viewLedger(workspace.store);
  const typed = options.refs && readReferences(workspace, view, options.refs);
  let base: BaseSettings | undefined;
  const readBase = async (commit: Material['base']): Promise<BaseSettings> =>
    (base ??= await readBaseSettings(workspace, options.policyFrom ?? commit));
  const readIgnored = async (commit: string | null): Promise<string[]> => (await readBase(commit)).ignore ?? [];
  const { readMaterial } = await chooseKind(workspace, options).loadMaterialReader();
  const material = await readMaterial({ workspace, view, scratch, lasting, readIgnored }, options);
  const { subject } = material;
  if (options.blind) refuseEditedFeedback([material, ...(typed ?? [])]);

  const target = caseFor(workspace, view, subject, options);
  const kase = readCase(view, target);
  const history = readHistory(workspace, view, subject, kase);
  const references = typed ?? (options.blind ? [] : recallReferences(workspace, view, kase, material));
  const focus = (options.focus ?? roundToRemember(workspace, kase)?.focus ?? '').trim();
  const { description } = options;
  const briefing = options.blind
    ? NO_BRIEFING
    : gatherBriefing(workspace, view, { material, history, base: await readBase(material.base), focus, description });
  const phase = options.phase?.trim() || material.defaultPhase;
  const usual: RoundRequest = {
    material,
    references: references.map((document) => ({ path: document.subject.path, text: document.text })),
    panel,
    phase,
    blind: options.blind ?? false,
    fresh: options.fresh ?? false,
    full: options.full ?? false,
    policy: policyFor(config, subject),
    history,
    briefing,
    timeoutSeconds: options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    // The part that never varies comes first, where a provider's prompt cache finds it.
    prompt: `${reviewerPrompt}\n${material.choosePrompt(phase)}`.trimEnd(),
  };
  const request =
    options.against === undefined
      ? await holdToLastPlan(workspace, config, view, usual, kase)
      : await holdToPlan(workspace, config, view, usual, [options.against].flat());
  const referred = [...request.references, ...(request.against?.documents ?? [])].map(({ path }) => path);
  const feedback = feedbackTarget(workspace, config, options, { kase, subject, phase, references: referred });

  if (lasting && typed) noteTypedReferences(workspace, kase, request.references);
  if (lasting) noteTypedReferences(workspace, kase, request.against?.stored.paths.map((path) => ({ path })) ?? []);
  announce(workspace, kase, request);
  if (options.blind && options.focus) workspace.warn('A blind reviewer is not told the focus.');
  if (base && !isDeepStrictEqual([base.rules, base.ignore], [config.rules, config.ignore]))
    workspace.warn('"rules" and "ignore" are read from the base, so your edits to them apply once they are merged.');
  for (const text of listWarnings(workspace, kase, request)) workspace.warn(text);
  return { config, view, target, kase, request, feedback };
}

/** Given files, an agent that is not confined can read any of the user's, and what it reads can end up in a finding that is published. */
function confine(model: Model): Model {
  const { agent, settings } = model;
  const fallback = model.fallback && confine(model.fallback);
  if (agent.confined) return { ...model, fallback };
  return { ...model, fallback, settings: `${settings}-no-files`, agent: { ...agent, usesFiles: false } };
}

/** Says what is about to be reviewed. */
function announce(
  workspace: Workspace,
  kase: Case,
  { material, references, briefing = NO_BRIEFING }: RoundRequest,
): void {
  const { subject, untracked, leftOut, excluded } = material;
  const note = (text: string): void => workspace.progress({ kind: 'note', text });
  note(
    `${kase.label} (${kase.events.length === 0 ? 'new case' : 'continuing'}): ${describeSubject(workspace, subject)}`,
  );
  const listMany = (names: string[]): string => `${joinNames(names, 30)}${names.length > 30 ? ' (see --json)' : ''}`;
  const absent = [...leftOut.map(({ path, reason }) => `${path} (${reason})`), ...excluded];
  if (references.length > 0) note(`References: ${joinNames(references.map(({ path }) => typedPath(workspace, path)))}`);
  if (briefing.rules.length > 0) note(`Rules, from the base: ${joinNames(briefing.rules.map(({ path }) => path))}`);
  if (briefing.focus) note(`Focus: ${briefing.focus}`);
  if (untracked.length > 0) note(`Untracked, and included: ${listMany(untracked)}`);
  if (absent.length > 0) note(`Left out: ${listMany(absent)}`);
}
