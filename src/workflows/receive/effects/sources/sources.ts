import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { findCase } from '../../../../cases/find-case.js';
import type { Case } from '../../../../core/case.js';
import { errorMessage, GainsayError } from '../../../../core/errors.js';
import { normalized, sha256 } from '../../../../core/text.js';
import { maskCredentials } from '../../../../credentials/mask.js';
import { splitFoldedClaims } from '../../../../formats/pull/folded-claims.js';
import { reportKind } from '../../../../formats/report/read/kind.js';
import { readSarif } from '../../../../formats/sarif/read.js';
import { currentBranch } from '../../../../git/repository.js';
import type { LedgerView } from '../../../../ledger/view.js';
import { readTextFile } from '../../../../workspace/files.js';
import type { Workspace } from '../../../../workspace/workspace.js';
import { fromCase } from './case.js';
import { type Received, type ReviewFile, reviewFault } from './received.js';
import { fromReport } from './report.js';

const MAX_NOTES_LENGTH = 200_000;
const MAX_BOT_PREAMBLE_LENGTH = 400;

type ReviewRequest = { source?: string | undefined; parentResolution?: string | undefined };

/** The review in a file or a case, or with no name in the latest case of the branch that is checked out. */
export function findReview(workspace: Workspace, view: LedgerView, request: ReviewRequest): Received {
  const { source: name, parentResolution } = request;
  if (name === undefined) return fromCase(findLatestCase(workspace, view));
  if (statSync(resolve(workspace.cwd, name), { throwIfNoEntry: false })?.isDirectory() === false) {
    const text = normalized(readTextFile(resolve(workspace.cwd, name), name));
    // Masked before it is cut into titles and excerpts, which could leave part of a credential.
    const masked = maskCredentials(text);
    const file = { workspace, view, name, text: masked, identity: `file:${sha256(text)}`, parentResolution };
    return fromReport(file) ?? fromSarif(file) ?? fromBotReview(file) ?? fromNotes(file);
  }
  const kase = findCase(view, name);
  if (kase) return fromCase(kase);
  throw new GainsayError(
    'file-not-found',
    `"${name}" is neither a file nor a case. Run "gainsay status" to list the cases.`,
  );
}

function findLatestCase({ store }: Workspace, view: LedgerView): Case {
  const branch = currentBranch(store) ?? 'detached';
  const kase = view.latest(`place:branch:${branch}`);
  if (kase) return kase;
  throw new GainsayError(
    'unknown-case',
    `Branch ${branch} has no review. Run "gainsay review", or name a report or a case.`,
  );
}

function fromSarif({ name, text, identity }: ReviewFile): Received | null {
  if (!/\.sarif(?:\.json)?$/i.test(name) && !(/^\s*\{/.test(text) && /"runs"\s*:/.test(text))) return null;
  const { tools, revision, results } = readSarif(parseJson(text, name), name);
  const failed = tools.filter(({ complete }) => !complete);
  return {
    identity,
    type: 'review notes',
    name,
    findings: [
      ...results.map(({ tool, rule, ...result }) => ({
        ...result,
        kind: 'defect' as const,
        reviewers: [tool],
        key_words: { contract: rule },
      })),
      ...failed.map(({ name: tool, errors }) => ({
        ...reviewFault('coverage-handoff', `${tool} did not finish`, errors.join('\n')),
        remedy: 'Mend the cause, run the scan again, and receive its new log.',
      })),
    ],
    coverage: {
      scope: revision ? { kind: 'commit range', target: revision } : {},
      reviewers: tools,
      incomplete: failed.map((tool) => `${tool.name} did not finish`).join(', ') || null,
    },
  };
}

/** A review bot's body, saved as a file. If much is written outside its folds, the author reads it all as notes. */
function fromBotReview({ name, text, identity }: ReviewFile): Received | null {
  const { claims, rest, outside } = splitFoldedClaims(text);
  if (claims.length === 0 || outside.length > MAX_BOT_PREAMBLE_LENGTH) return null;
  const findings = claims.map(({ severity, ...claim }) => ({
    ...claim,
    kind: 'defect' as const,
    severity: severity ?? 'minor',
    unrated: severity === null,
    reviewers: ['review notes'],
  }));
  return { identity, type: 'review notes', name, findings, unclaimed: rest };
}

/** Any other text is for the author to read, unless it plainly is no review. */
function fromNotes({ name, text, identity }: ReviewFile): Received {
  if (text.trim() === '') throw notReview(`${name} is empty.`);
  if (reportKind(text) === 'resolution')
    throw notReview(`${name} is a resolution report. Name the review that it answers.`);
  if (/\.json$/i.test(name) && !/finding|comment|review/i.test(JSON.stringify(parseJson(text, name)))) {
    throw notReview(`${name} is JSON, but neither SARIF nor a list of findings or comments.`);
  }
  if (text.length > MAX_NOTES_LENGTH) {
    throw new GainsayError(
      'too-large',
      `${name} is longer than the ${MAX_NOTES_LENGTH} characters that notes may have. Split it.`,
    );
  }
  return { identity, type: 'review notes', name, findings: [], notes: text };
}

function parseJson(text: string, name: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw notReview(`${name} is not valid JSON: ${errorMessage(error)}`);
  }
}

function notReview(cause: string): GainsayError {
  return new GainsayError('not-a-review', cause);
}
