import * as z from 'zod';
import { dispositionSchema } from './answer.js';
import { baseResultSchema, checkRunSchema, reproductionSchema, trialSchema } from './proof.js';
import { againstSchema } from './requirements.js';
import {
  followUpSchema,
  rawFindingSchema,
  readingSchema,
  reviewVerdictSchema,
  severitySchema,
  usageSchema,
} from './review.js';
import { actorSchema, askedSchema, endingSchema, keptDecisionSchema, workflowNameSchema } from './run.js';
import { subjectSchema } from './subject.js';

/* Everything here is stored for ever. Add optional fields and new types; change nothing. See docs/ledger.md. */

export const FORMAT_VERSION = 1;

const groundingSchema = z.enum(['found', 'moved', 'missing', 'none']);
export type Grounding = z.infer<typeof groundingSchema>;

export const outcomeSchema = z.enum(['approved', 'changes', 'inconclusive']);
export type Outcome = z.infer<typeof outcomeSchema>;

/** One reviewer's words for a finding, with their location checked. `position` is its place in their list, from 1. */
const claimSchema = rawFindingSchema.omit({ repeats: true }).extend({
  reviewer: z.string(),
  position: z.number(),
  grounding: groundingSchema,
  /** Whether `line` counts in the file as it is, or as it was before the change. */
  side: z.enum(['new', 'old']).optional(),
  /** In a task spec, the phase or task. */
  location: z.string().optional(),
  /** Gainsay made this claim, for a request for changes that listed nothing serious, or for tasks that were skipped. */
  stand_in: z.boolean().optional(),
});
export type Claim = z.infer<typeof claimSchema>;

/** Claims for a finding, which is new unless the case already has its id. */
const raisedSchema = z.object({ finding: z.string(), number: z.number(), claims: z.array(claimSchema).min(1) });
export type Raised = z.infer<typeof raisedSchema>;

/** A reviewer's place on a round's panel, and what it was sent. */
const panelMemberSchema = z.object({
  name: z.string(),
  /** `lint`, `cmd`, or a spec such as `claude:opus`. A command's text is never stored: it may hold a secret. */
  backend: z.string(),
  /** A digest of the reviewer's settings. */
  settings: z.string(),
  /** One packet each. Together they cover the subject, or with `since` all that differs from that round's. */
  parts: z.array(z.object({ packet: z.string(), bytes: z.number(), covers: z.array(z.string()) })),
  since: z.string().nullable(),
  /** It is on a default panel, and counts toward the size of the quorum only while it is available. */
  optional: z.boolean().optional(),
  /** For a fallback, the name of the member that failed. */
  replaces: z.string().optional(),
});
export type PanelMember = z.infer<typeof panelMemberSchema>;

/** Where a round's feedback is written. */
const feedbackTargetSchema = z.object({ path: z.string(), shape: z.enum(['inline', 'review-file']) });
export type FeedbackTarget = z.infer<typeof feedbackTargetSchema>;

const voteSchema = z.object({ reviewer: z.string(), backend: z.string(), verdict: reviewVerdictSchema });
export type Vote = z.infer<typeof voteSchema>;

const sourceSchema = z.discriminatedUnion('kind', [
  /** `votes` are the models that reviewed the whole subject. */
  z.object({ kind: z.literal('round'), round: z.string(), votes: z.array(voteSchema), incremental: z.boolean() }),
  z.object({ kind: z.literal('person'), override: z.boolean() }),
  z.object({
    kind: z.literal('import'),
    foreign_id: z.string(),
    override: z.boolean(),
    by: z.string(),
    at: z.string().nullable(),
  }),
]);

/** The files whose findings the event withdraws or decides. Later reviews of those files find it by these. */
const settlesSchema = z.array(z.string()).optional();

const bodySchema = z.discriminatedUnion('type', [
  /** `place` is null if the user named the case, which is then found by that name alone. */
  z.object({ type: z.literal('case.opened'), place: z.string().nullable() }),
  /** The subject was saved in another place, where its later revisions are looked for. */
  z.object({ type: z.literal('case.moved'), subject: subjectSchema }),
  /** It only takes the case off the list of live ones. */
  z.object({ type: z.literal('case.closed') }),
  z.object({
    type: z.literal('round.started'),
    number: z.number(),
    /** A digest of the round's inputs. While it is unchanged, the round is shown again and no new one is held. */
    key: z.string(),
    subject: subjectSchema,
    references: z.array(z.object({ path: z.string(), digest: z.string() })),
    phase: z.string(),
    blind: z.boolean(),
    against: againstSchema.optional(),
    /** What the user asked reviewers to look at first. */
    focus: z.string().optional(),
    panel: z.array(panelMemberSchema),
    quorum: z.number(),
    /** The least severity that kept it from approving. */
    block_on: severitySchema.optional(),
    /** The changed files that no reviewer was sent. */
    left_out: z.array(z.object({ path: z.string(), reason: z.string(), needs_review: z.boolean() })).optional(),
    /** Which review of a consultation it is. */
    occasion: z.string().optional(),
  }),
  /** A fallback joins a round's panel, under its own name. */
  z.object({ type: z.literal('reviewer.added'), round: z.string(), member: panelMemberSchema }),
  z.object({
    type: z.literal('review.received'),
    round: z.string(),
    reviewer: z.string(),
    part: z.number(),
    reading: readingSchema,
    /** The digest of the raw reply, which stays on the machine that received it. */
    reply: z.string().nullable(),
    usage: usageSchema,
    seconds: z.number(),
    /** The reviewer's account cannot use its model, whatever it is asked. */
    unavailable: z.boolean().optional(),
  }),
  /** A round closes again when a reviewer that had failed answers. Each closing takes in the `reviews` it names. */
  z.object({
    type: z.literal('round.closed'),
    round: z.string(),
    reviews: z.array(z.string()),
    raised: z.array(raisedSchema),
    follow_ups: z.array(followUpSchema),
    settles: settlesSchema,
    outcome: outcomeSchema,
    /** Why an inconclusive round is so. */
    reason: z.string().nullable(),
  }),
  /** Findings from outside a round, such as a report or a pull request's threads. */
  z.object({
    type: z.literal('findings.imported'),
    source: z.string(),
    raised: z.array(raisedSchema),
    /** The change that was checked out when they arrived, if there was one. */
    about: z.object({ digest: z.string(), place: z.string() }).optional(),
  }),
  z.object({
    type: z.literal('finding.answered'),
    finding: z.string(),
    disposition: dispositionSchema,
    settles: settlesSchema,
  }),
  /** Gainsay saw the reproduction fail on the content with this digest. */
  z.object({
    type: z.literal('finding.reproduced'),
    finding: z.string(),
    reproduction: reproductionSchema,
    base: baseResultSchema,
    digest: z.string(),
    trial: trialSchema,
  }),
  z.object({
    type: z.literal('finding.not-reproduced'),
    finding: z.string(),
    reason: z.string(),
    run: checkRunSchema.optional(),
  }),
  /** A later run of the reproduction that the event `reproduced` recorded. */
  z.object({
    type: z.literal('reproduction.ran'),
    finding: z.string(),
    reproduced: z.string(),
    digest: z.string(),
    trial: trialSchema,
  }),
  z.object({
    type: z.literal('verdict.recorded'),
    cycle: z.number(),
    verdict: z.enum(['approved', 'rejected']),
    /** Null binds to no content. */
    subject: subjectSchema.nullable(),
    source: sourceSchema,
    message: z.string(),
    /** The rejections and the quarantined events that an approval saw and had the right to set aside. */
    supersedes: z.array(z.string()),
    /** The objections that an approval took account of, each as `FINDING@EVENT`. */
    cleared: z.array(z.string()).optional(),
    /** The signed events that a round's approval took on trust. It counts only where their signatures are good too. */
    relies_on: z.array(z.string()).optional(),
    /** The verdict whose feedback this one knowingly repeats. */
    repeats: z.string().nullable(),
    /** The approval that this one carries across a rebase, or to the place where a plan was saved. */
    carries: z.string().nullable(),
  }),
  z.object({ type: z.literal('feedback.placed'), round: z.string(), target: feedbackTargetSchema }),
  /** The cycle file that holds a verdict. */
  z.object({ type: z.literal('cycle.filed'), verdict: z.string(), path: z.string() }),
  /** A user's file, whole, before Gainsay deletes it. */
  z.object({ type: z.literal('file.consumed'), digest: z.string(), text: z.string() }),
  /** Text that Gainsay wrote into the user's files, and so may set aside. */
  z.object({ type: z.literal('output.rendered'), digests: z.array(z.string()) }),
  z.object({
    type: z.literal('run.started'),
    number: z.number(),
    workflow: workflowNameSchema,
    /** The workflow's version. Runs of version 1 have none, and store no questions and no ending. */
    version: z.number().optional(),
    input: z.unknown(),
    kept: z.array(keptDecisionSchema).optional(),
  }),
  z.object({
    type: z.literal('step.completed'),
    run: z.string(),
    step: z.string(),
    result: z.unknown().optional(),
    doer: actorSchema,
    question: askedSchema.optional(),
  }),
  z.object({ type: z.literal('run.ended'), run: z.string(), ending: endingSchema }),
]);
export type EventBody = z.infer<typeof bodySchema>;
export type BodyOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

const envelopeSchema = z.object({
  v: z.number(),
  case: z.string(),
  slug: z.string(),
  /** Higher than the clock of every event of the case that the writer knew. Past the safe integers, adding 1 is lost. */
  clock: z.int(),
  /** The latest of those events. One that is named here and absent has been removed. */
  after: z.array(z.string()),
  at: z.string(),
  by: z.string(),
});
export type Envelope = z.infer<typeof envelopeSchema>;

/** What checking its signature showed. Both are absent unless `policy.signers` is set, and neither is stored. */
interface SignatureCheck {
  /** Who signed it, as the signers file names them. */
  signer?: string;
  /** It needs a signature, and has no good one. */
  unsigned?: true;
}

/** `id` is the hash of the event's file. */
export type Event = Envelope & EventBody & SignatureCheck & { id: string };
export type EventOf<Type extends EventBody['type']> = Extract<Event, { type: Type }>;

/** What this version can read of an event's JSON. The body is null if a later version wrote it. */
export function parseEvent(json: unknown): { envelope: Envelope | null; body: EventBody | null } {
  const envelope = envelopeSchema.safeParse(json, { jitless: true }).data ?? null;
  const body = envelope?.v === FORMAT_VERSION ? bodySchema.safeParse(json, { jitless: true }).data : null;
  return { envelope, body: body ?? null };
}
