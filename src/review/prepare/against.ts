import { readHistory } from '../../cases/related-cases.js';
import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { Requirement } from '../../core/requirements.js';
import { counted, normalized } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';
import type { LedgerView } from '../../ledger/view.js';
import { refuseEditedFeedback, refuseSecrets } from '../../subjects/document/refuse-to-send.js';
import { withoutProgress } from '../../subjects/document-set/progress.js';
import { type Plan, readPlan } from '../../subjects/document-set/read-plan.js';
import type { Material } from '../../subjects/material.js';
import { listRequirements } from '../../subjects/rules/requirements.js';
import { readStanding } from '../../verdicts/read-standing.js';
import type { Config } from '../../workspace/config.js';
import { storedPath, typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import againstPrompt from '../prompts/against.md?raw';
import restate from '../prompts/restate.md?raw';
import { readReplyAgainstPlan } from '../read/read-reply.js';
import { AGAINST_SCHEMA } from '../read/schema.js';
import type { RoundRequest } from '../round/plan.js';
import { roundToRemember, wasTypedHere } from './references.js';

const MAX_REQUIREMENTS = 500;
const RESTATE = `${restate}\nIf the review says how each requirement stands, add "requirements": [{ "id", "status", "path", "quote", "why" }], word for word. Invent no entry.\n`;

/** The request with the plan of the case's last round, so that a later tick is checked without the flag. */
export async function holdToLastPlan(
  workspace: Workspace,
  config: Config,
  view: LedgerView,
  request: RoundRequest,
  kase: Case,
): Promise<RoundRequest> {
  const remembered = roundToRemember(workspace, kase)?.against;
  // A signer takes nothing over from an unsigned round, but is told of its plan.
  const paths = (!request.blind && (remembered ?? kase.rounds.findLast(({ blind }) => !blind)?.against)?.paths) || [];
  if (paths.length === 0) return request;
  const named = paths.map((path) => typedPath(workspace, path) || '.');
  let cause = 'Give --against again.';
  try {
    // A ledger can come from a stranger, and must not choose files to send.
    const isTrusted = remembered && paths.every((path) => wasTypedHere(workspace, kase, path));
    if (isTrusted) return await holdToPlan(workspace, config, view, request, named);
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    cause = error.message;
  }
  workspace.warn(`The last round was held to ${named.join(', ')}, and this one is not. ${cause}`);
  return request;
}

/** The request with a plan to hold the change to. `named` are the plan's files and folders, as the user typed them. */
export async function holdToPlan(
  workspace: Workspace,
  config: Config,
  view: LedgerView,
  request: RoundRequest,
  named: string[],
): Promise<RoundRequest> {
  if (named.length === 0) return request;
  if (request.material.subject.kind !== 'change') {
    throw new GainsayError(
      'usage',
      '--against holds a code change to a plan, so name no file. To judge a document by another, give --ref.',
    );
  }
  const plan = readPlan(workspace, view, named);
  refuseSecrets(workspace, plan.documents);
  if (request.blind) refuseEditedFeedback(plan.documents);
  const requirements = gatherRequirements(plan, request.material);
  const name = named.join(', ');
  if (requirements.length === 0) {
    throw new GainsayError(
      'no-requirements',
      `${name} has no requirement or task to list. Write them as a Markdown list, or give the plan with --ref.`,
    );
  }
  if (requirements.length > MAX_REQUIREMENTS) {
    throw new GainsayError(
      'too-large',
      `${name} has ${counted(requirements.length, 'requirement')}, and the limit is ${MAX_REQUIREMENTS}. Name the files of one feature.`,
    );
  }
  const { subject } = withoutProgress(view, plan);
  const standing = await readStanding(workspace, config, subject, readHistory(workspace, view, subject));
  const stored = {
    paths: named.map((path) => storedPath(workspace, path) || '.'),
    files: plan.documents.map(({ subject: { path, digest } }) => ({ path, digest })),
    approved: standing.state === 'approved',
    requirements,
  };
  if (!stored.approved)
    workspace.warn(`The plan ${name} is not approved as it is now. The change is held to it all the same.`);
  return {
    ...request,
    against: { stored, documents: plan.documents.map(({ subject, text }) => ({ path: subject.path, text })) },
    references: request.references.filter((one) => !stored.files.some(({ path }) => path === one.path)),
    // Reviewers answer for the whole plan, so they need the whole change.
    full: true,
    prompt: `${request.prompt}\n\n${againstPrompt}`.trimEnd(),
    reply: { schema: AGAINST_SCHEMA, read: readReplyAgainstPlan, restate: RESTATE },
  };
}

/** A commit or the index can hold a tick that the work tree does not. A task that either one ticks is claimed. */
function gatherRequirements({ documents }: Plan, { snapshot }: Material): Requirement[] {
  const onDisk = documents.map(({ subject, numbered }) => ({ path: subject.path, text: maskCredentials(numbered) }));
  const inChange = onDisk.map(({ path, text }) => ({ path, text: normalized(snapshot.read(path) ?? text) }));
  const listed = listRequirements(onDisk);
  const identify = ({ id, path, text }: Requirement): string => (id.startsWith('item-') ? `${path} ${text}` : id);
  const ticked = new Map(
    listRequirements(inChange).flatMap((one) => (one.ticked ? [[identify(one), one] as const] : [])),
  );
  const known = new Set(listed.map(identify));
  const onlyInChange = [...ticked].flatMap(([key, one]) => (known.has(key) ? [] : { ...one, id: `${one.id}@change` }));
  return [...listed.map((one) => (ticked.has(identify(one)) ? { ...one, ticked: true } : one)), ...onlyInChange];
}
