import { canBlock, DEFAULT_BLOCK_ON, findingNeed } from '../../core/blocking.js';
import type { Case, Round } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { BodyOf, PanelMember } from '../../core/events.js';
import { LINT } from '../../core/finding.js';
import { sumBy } from '../../core/lists.js';
import { type History, rejectionsByPeople } from '../../core/obstacles.js';
import { majority, type Policy } from '../../core/policy.js';
import { stillFails } from '../../core/reproduction.js';
import type { Against } from '../../core/requirements.js';
import type { Reading } from '../../core/review.js';
import { collectReviews, isIncremental, listChosenModels } from '../../core/round.js';
import { documentDigest } from '../../core/subject.js';
import { counted, sha256 } from '../../core/text.js';
import { readKept } from '../../ledger/kept.js';
import { mayBuildOn, mayContinue } from '../../ledger/signatures.js';
import type { Material } from '../../subjects/material.js';
import type { Workspace } from '../../workspace/workspace.js';
import { isOvertaken } from '../decide/outcome.js';
import { findCoverage, hasUnsentPath, leavesOutAsBefore } from '../packet/already-read.js';
import { makePlanBlocks } from '../packet/blocks.js';
import { type Briefing, NO_BRIEFING } from '../packet/briefing.js';
import { addSurroundings, listEarlierFindings } from '../packet/earlier-findings.js';
import { type PacketContent, type Part, splitIntoParts } from '../packet/packet.js';
import { rulingsByPeople } from '../packet/rulings.js';
import type { Model, Reviewer } from '../prepare/panel.js';

export interface Reference {
  path: string;
  text: string;
}

export interface RoundRequest {
  material: Material;
  references: Reference[];
  /** The plan that a change is held to, and its texts. */
  against?: { stored: Against; documents: Reference[] };
  briefing?: Briefing;
  panel: Reviewer[];
  phase: string;
  /** Reviewers get the packet alone: no files, and nothing of earlier rounds. */
  blind: boolean;
  /** Hold a new round even if the last one had the same input. */
  fresh: boolean;
  /** Send the whole subject, even to a reviewer that has read most of it. */
  full: boolean;
  policy: Policy;
  /** What other cases and earlier verdicts hold against the subject. */
  history: History;
  timeoutSeconds: number;
  prompt: string;
  /** The reply that is asked for, and how it is read. By default Gainsay's own. */
  reply?: { schema: Record<string, unknown> | null; read(text: string): Reading; restate: string };
  /** Refuse a subject that does not fit in one packet, in place of splitting it. */
  whole?: boolean;
  /** Sets this round apart from any other on the same content, so that only a round of the same occasion is resumed. */
  occasion?: string;
}

export interface PlannedCall {
  model: Model;
  part: number;
  packet: string;
}

/** What a round will do. It resumes an earlier round that had the same input, or else records `start` as a new one. */
export interface RoundPlan {
  resumes: Round | null;
  start: Omit<BodyOf<'round.started'>, 'number'>;
  calls: PlannedCall[];
  /** Plans for a fallback, once it is needed. `member` is null if the round has it already. */
  planFallback(model: Model, replaces: string): { member: PanelMember | null; parts: number; calls: PlannedCall[] };
}

/** Below this size, sending everything again costs little, and the reviewer sees more. */
const INCREMENTAL_FROM_BYTES = 32 * 1024;
const BYTES_PER_TOKEN = 3.5;

export function planRound(workspace: Workspace, kase: Case, request: RoundRequest): RoundPlan {
  const { material, panel, blind, policy, briefing } = request;
  const { phase, references, focus } = describeRequest(request);
  const models = panel.filter((reviewer): reviewer is Model => reviewer.agent !== null);
  const against = request.against?.stored;
  const quorum = policy.quorum ?? majority(models.length);
  const answers = kase.events.filter(({ type }) => type === 'finding.answered' || type === 'findings.imported');
  // A quorum that policy sets never shrinks.
  const isOptional = (one: Reviewer): boolean => one.agent !== null && one.optional === true && !policy.quorum;
  const members = panel.map((one) => `${one.name} ${one.settings}${isOptional(one) ? ' optional' : ''}`).sort();
  const key = sha256(
    JSON.stringify([
      ...[material.subject.digest, answers.map(({ id }) => id), references, members, phase, blind, quorum],
      ...listOutsideFacts(kase, request),
      ...(against ? [against.files, against.requirements] : []),
      // Commit messages and settled findings are not here: rewording a commit must cost no round.
      ...[focus, ...(briefing?.rules ?? []).map(({ text }) => text)].filter(Boolean),
      ...(request.occasion ? [request.occasion] : []),
    ]),
  );

  const last = kase.rounds.at(-1);
  // The same content can now have a file to send that its last round left out.
  const paths = material.subject.kind === 'change' && models.length > 0 ? material.pieces.map(({ path }) => path) : [];
  const wantsMore =
    request.fresh ||
    hasUnsentPath(kase, paths) ||
    (last && !leavesOutAsBefore(last, material.leftOut)) ||
    (last && isIncremental(last) && (request.full || policy.full_rounds));
  const chosen = last ? listChosenModels(last) : [];
  const isCurrent = last?.key === key && !wantsMore && !(last.outcome && isOvertaken(kase, last, request.history));
  const outstanding = isCurrent ? outstandingCalls(workspace, last, models, chosen) : null;
  const isComplete = last?.outcome && !last.unsigned && outstanding?.length === 0;
  const resumes = last && outstanding && (isComplete || mayContinue(workspace.store, last)) ? last : null;
  const trusted = { ...kase, rounds: kase.rounds.filter((round) => mayBuildOn(workspace.store, round)) };
  const planFallback: RoundPlan['planFallback'] = (model, replaces) => {
    const known = resumes?.panel.find(({ name }) => name === model.name);
    if (!resumes || !known) {
      const { member, calls } = planMember(trusted, request, model);
      return { member: { ...member, replaces }, parts: calls.length, calls };
    }
    const calls = known.settings === model.settings ? outstandingCalls(workspace, resumes, [model], [known]) : null;
    return { member: null, parts: known.parts.length, calls: calls ?? [] };
  };
  if (resumes) return { resumes, start: resumes, calls: outstanding ?? [], planFallback };

  const calls: PlannedCall[] = [];
  const panelMembers = panel.map((reviewer): PanelMember => {
    const { name, settings } = reviewer;
    if (!reviewer.agent)
      return { name, backend: LINT, settings, since: null, parts: [{ packet: '', bytes: 0, covers: [] }] };
    const planned = planMember(trusted, request, reviewer);
    calls.push(...planned.calls);
    return isOptional(reviewer) ? { ...planned.member, optional: true } : planned.member;
  });
  const { subject } = material;
  return {
    resumes: null,
    calls,
    planFallback,
    start: {
      type: 'round.started',
      key,
      subject,
      references,
      phase,
      blind,
      against,
      focus,
      panel: panelMembers,
      quorum,
      block_on: policy.block_on ?? DEFAULT_BLOCK_ON,
      left_out: material.leftOut,
      occasion: request.occasion,
    },
  };
}

/** What reviewers are asked to judge the subject by, as a round stores it. */
function describeRequest({ phase, references, briefing }: RoundRequest): Pick<Round, 'phase' | 'references' | 'focus'> {
  const digests = references.map(({ path, text }) => ({ path, digest: documentDigest(text) }));
  return { phase, references: digests, focus: briefing?.focus || undefined };
}

function planMember(kase: Case, request: RoundRequest, model: Model): { member: PanelMember; calls: PlannedCall[] } {
  const { content, since } = contentFor(kase, request, model);
  const parts = fitToReviewer(request, model, content);
  const described = parts.map(({ packet, covers }) => ({
    packet: sha256(packet),
    bytes: Buffer.byteLength(packet),
    covers,
  }));
  return {
    member: { name: model.name, backend: model.agent.backend, settings: model.settings, since, parts: described },
    calls: parts.map(({ packet }, part) => ({ model, part, packet })),
  };
}

/** What policy, people and other cases add to a round's outcome. If any of it changes, the last round is out of date. */
function listOutsideFacts(kase: Case, { history, policy }: RoundRequest): string[] {
  const others = history.cases.filter(({ id }) => id !== kase.id).flatMap(({ findings }) => findings);
  return [
    ...(policy.block_on && policy.block_on !== DEFAULT_BLOCK_ON ? [policy.block_on] : []),
    ...history.cases
      .flatMap(({ findings }) => findings)
      .filter((finding) => finding.reproduction && !stillFails(finding, history.digest))
      .map(({ id }) => `${id} passes`),
    ...rejectionsByPeople(history).map(({ verdict }) => verdict.id),
    ...others
      .filter((finding) => canBlock(finding, policy.block_on) && !finding.settled)
      .map((finding) => `${finding.id} ${findingNeed(finding, history.digest)}`),
  ];
}

/** The input tokens that a plan will be billed for, roughly. A reviewer that reads files adds its own. */
export function estimatedTokens({ calls }: RoundPlan, prompt: string): number {
  return Math.ceil(sumBy(calls, ({ packet }) => Buffer.byteLength(packet) + prompt.length) / BYTES_PER_TOKEN);
}

/** The calls of `members` that have no usable answer yet, or null if their packets are not on this machine. */
function outstandingCalls(
  { store }: Workspace,
  round: Round,
  models: Model[],
  members: PanelMember[],
): PlannedCall[] | null {
  const calls = collectReviews(round)
    .filter(({ member }) => members.includes(member))
    .flatMap(({ member, missing }) =>
      missing.map((part) => ({
        model: models.find(({ name }) => name === member.name),
        part,
        packet: readKept(store, 'packets', member.parts[part]?.packet ?? ''),
      })),
    );
  return calls.every((call): call is PlannedCall => Boolean(call.model) && call.packet !== null) ? calls : null;
}

export function wholeContent(kase: Case, request: RoundRequest): PacketContent {
  const { material, references, briefing = NO_BRIEFING, blind, history } = request;
  return {
    briefing,
    references: [
      ...references.map(({ path, text }) => ({ title: `reference: ${path}`, text })),
      ...(request.against ? makePlanBlocks(request.against.documents, request.against.stored.requirements) : []),
    ],
    overview: material.overview,
    pieces: material.pieces,
    earlier: blind ? [] : listEarlierFindings(kase, history, request.policy),
    rulings: blind ? [] : rulingsByPeople(history),
  };
}

/** The whole subject, unless this reviewer has read most of a large one. */
function contentFor(kase: Case, request: RoundRequest, model: Model): { content: PacketContent; since: string | null } {
  const { material, blind, fresh, full, policy } = request;
  const content = wholeContent(kase, request);
  const size = ({ pieces }: Pick<PacketContent, 'pieces'>): number => sumBy(pieces, ({ text }) => text.length);
  const maySendLess = !(blind || fresh || full || policy.full_rounds) && size(content) > INCREMENTAL_FROM_BYTES;
  const coverage = maySendLess ? findCoverage(kase, model, describeRequest(request)) : null;
  const less = coverage && material.since?.(coverage);
  if (!coverage || !less || size(less) > size(content) / 2) return { content, since: null };
  const earlier = content.earlier.map((earlierFinding) => addSurroundings(earlierFinding, material.snapshot));
  return { content: { ...content, ...less, earlier }, since: coverage.round.id };
}

function fitToReviewer({ prompt, whole }: RoundRequest, { name, agent }: Model, content: PacketContent): Part[] {
  const parts = splitIntoParts(content, agent.maxBytes - Buffer.byteLength(prompt) - 2);
  if (parts && (parts.length === 1 || !whole)) return parts;
  const cause = parts
    ? 'The packet is'
    : 'The prompt, the references and the earlier findings leave no room for the subject: they are';
  throw new GainsayError(
    'too-large',
    `${cause} too large for ${name}, which takes ${counted(agent.maxBytes, 'byte')}. Give fewer references, or raise its max_bytes.`,
  );
}
