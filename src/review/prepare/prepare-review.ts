import { caseFor, readCase } from '../../cases/find-case.js';
import type { CaseTarget } from '../../cases/record.js';
import { readHistory } from '../../cases/related-cases.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { FeedbackTarget } from '../../core/events.js';
import { type LedgerView, viewLedger } from '../../ledger/view.js';
import { refuseSecrets } from '../../subjects/document/refuse-secrets.js';
import { readPlan } from '../../subjects/document-set/read-plan.js';
import { chooseKind, describeSubject } from '../../subjects/kinds.js';
import type { Material } from '../../subjects/material.js';
import type { Selector } from '../../subjects/select.js';
import { type FeedbackOptions, feedbackTarget } from '../../verdicts/feedback.js';
import { type Config, loadConfig } from '../../workspace/config.js';
import type { Context, Workspace } from '../../workspace/workspace.js';
import reviewerPrompt from '../prompts/reviewer.md?raw';
import type { RoundRequest } from '../round/plan.js';
import { DEFAULT_TIMEOUT_SECONDS, type Reviewer, resolvePanel } from './panel.js';
import { joinNames, listWarnings } from './warnings.js';

export interface ReviewOptions extends Context, Selector, FeedbackOptions {
  /** Each as `[NAME=]SPEC`, or a configured name. By default the configured panel, else lint and the agent CLIs. */
  reviewers?: string[] | undefined;
  /** Files or folders that reviewers get beside the subject, such as the approved plan. */
  refs?: string[] | undefined;
  case?: string | undefined;
  /** Open a new case, even if one could be continued. */
  new?: boolean | undefined;
  /** Call every reviewer, even if nothing has changed. */
  fresh?: boolean | undefined;
  /** Send the whole change, even to a reviewer that has read most of it. */
  full?: boolean | undefined;
  /** Reviewers get the packet alone: no files, and nothing of earlier rounds. */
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
  const chosen = resolvePanel(workspace, config, options.reviewers);
  const panel = options.untrusted ? chosen.map(confine) : chosen;
  const view = viewLedger(workspace.store);
  const references = (options.refs ?? []).flatMap((path) => readPlan(workspace, view, [path]).documents);
  refuseSecrets(workspace, references);
  const { readMaterial } = await chooseKind(workspace, options).loadMaterialReader();
  const material = readMaterial({ workspace, view, scratch, lasting }, options);
  const { subject } = material;
  if (options.blind && [material, ...references].some(({ hasEditedSection }) => hasEditedSection)) {
    throw new GainsayError(
      'edited-feedback',
      'A feedback section has been edited, or comes from a ledger that is not here, and a blind reviewer must not see it. ' +
        'Move any text of yours out of its markers and delete it, or run "gainsay sync".',
    );
  }

  const target = caseFor(workspace, view, subject, options);
  const kase = readCase(view, target);
  const phase = options.phase?.trim() || material.defaultPhase;
  const request: RoundRequest = {
    material,
    references: references.map((document) => ({ path: document.subject.path, text: document.text })),
    panel,
    phase,
    blind: options.blind ?? false,
    fresh: options.fresh ?? false,
    full: options.full ?? false,
    policy: config.policy,
    history: readHistory(workspace, view, subject, kase),
    timeoutSeconds: options.timeout ?? config.timeout ?? DEFAULT_TIMEOUT_SECONDS,
    // The part that never varies comes first, where a provider's prompt cache finds it.
    prompt: `${reviewerPrompt}\n${material.focus(phase)}`.trimEnd(),
  };
  const referred = request.references.map(({ path }) => path);
  const feedback = feedbackTarget(workspace, config, options, { kase, subject, phase, references: referred });

  announce(workspace, kase, material);
  for (const text of listWarnings(workspace, kase, request)) workspace.warn(text);
  return { config, view, target, kase, request, feedback };
}

/** Given files, an agent that is not confined can read any of the user's, and what it reads can end up in a finding that is published. */
function confine(reviewer: Reviewer): Reviewer {
  const { agent, settings } = reviewer;
  if (!agent?.usesFiles || agent.confined) return reviewer;
  return { ...reviewer, settings: `${settings}-no-files`, agent: { ...agent, usesFiles: false } };
}

/** Says what is about to be reviewed. */
function announce(workspace: Workspace, kase: Case, { subject, untracked, leftOut, excluded }: Material): void {
  const note = (text: string): void => workspace.progress({ kind: 'note', text });
  note(
    `${kase.label} (${kase.events.length === 0 ? 'new case' : 'continuing'}): ${describeSubject(workspace, subject)}`,
  );
  const absent = [...leftOut.map(({ path, reason }) => `${path} (${reason})`), ...excluded];
  if (untracked.length > 0) note(`Untracked, and included: ${joinNames(untracked, 30, ' (see --json)')}`);
  if (absent.length > 0) note(`Left out: ${joinNames(absent, 30, ' (see --json)')}`);
}
