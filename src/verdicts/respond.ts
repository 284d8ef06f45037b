import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { currentSubject, requireCase } from '../cases/find-case.js';
import { record } from '../cases/record.js';
import { ANSWERS, type AnswerKind } from '../core/answer.js';
import type { Case, Finding } from '../core/case.js';
import { errorMessage, GainsayError } from '../core/errors.js';
import { findingNamed, isHeldIn, ranked, summarizeFinding } from '../core/finding.js';
import { type FindingView, findingView } from '../core/public-views.js';
import { listDocuments } from '../core/subject.js';
import { sha256 } from '../core/text.js';
import { maskCredentials } from '../credentials/mask.js';
import type { RebuttalTarget } from '../formats/rebuttal/match.js';
import type { Draft } from '../ledger/append.js';
import { type LedgerView, viewLedger } from '../ledger/view.js';
import { loadConfig } from '../workspace/config.js';
import { absolutePath, readTextFile, realPath } from '../workspace/files.js';
import { type Context, openWorkspace, type Workspace } from '../workspace/workspace.js';
import { writeFeedback } from './feedback.js';
import { type InTheWay, readInTheWay } from './in-the-way.js';

type FindingAnswer = { finding: string; answer: AnswerKind; text: string };

/** One answer; several, of which all or none are recorded; or a rebuttal file, which is deleted once it is recorded. */
export type RespondOptions = Context & { case: string } & (
    | FindingAnswer
    | { answers: FindingAnswer[] }
    | { file: string }
  );

export interface RespondResult extends InTheWay {
  case: string;
  /** The findings that were answered. */
  findings: FindingView[];
  /** The labels of those that are still open. */
  open: string[];
  /** Entries of a rebuttal file that were not recorded. The file is then kept. */
  problems: { line: number; entry: string; cause: string }[];
  warnings: string[];
}

type GivenAnswer = { id: string; answer: AnswerKind; text: string };

export async function respond(options: RespondOptions): Promise<RespondResult> {
  const workspace = openWorkspace(options);
  const config = await loadConfig(workspace);
  const view = viewLedger(workspace.store);
  const known = requireCase(view, options.case);
  const file = 'file' in options ? await readRebuttalFile(workspace, known, options.file) : null;
  const answers =
    'file' in options ? (file?.answers ?? []) : ('answers' in options ? options.answers : [options]).map(oneAnswer);

  const { kase, answered } = await record(workspace, (transaction) => {
    const draft = transaction.draft(known);
    const named = answers.map(({ id, ...given }) => ({ finding: findingNamed(draft.kase, id), ...given }));
    const changed = named.filter(({ finding, answer, text }) => !isRepeat(finding, answer, text));
    if (file) storeFile(draft, file);
    for (const { finding, answer, text } of changed) {
      draft.add({ type: 'finding.answered', finding: finding.id, disposition: { workflow: 'respond', answer, text } });
    }
    const ids = new Set(named.map(({ finding }) => finding.id));
    return { kase: draft.kase, answered: draft.kase.findings.filter(({ id }) => ids.has(id)) };
  });

  await warnIfUnchanged(workspace, view, kase, answered);
  if (config.feedback !== 'off') await writeFeedback(workspace, kase);
  // Last, so that a command that is killed before this point can be run again.
  if (file?.problems.length === 0) deleteFile(workspace, file);
  return {
    case: kase.label,
    findings: answered.map((finding) => findingView(kase, finding)),
    open: ranked(kase.findings.filter(({ state }) => state === 'open')).map(({ label }) => label),
    problems: file?.problems ?? [],
    ...(await readInTheWay(workspace, config, kase)),
    warnings: workspace.warnings,
  };
}

/** The same words are a new answer once reviewers have held to the finding, or have accepted a fix that may be undone. */
function isRepeat({ state, disposition, disputed, settled }: Finding, answer: AnswerKind, text: string): boolean {
  if (disputed || (settled && state === 'addressed')) return false;
  return state === answer && disposition?.text === maskCredentials(text);
}

/** A rebuttal file to fill in, with an entry for each open finding. */
export async function rebuttalTemplateFor(options: Context & { case: string }): Promise<string> {
  const kase = requireCase(viewLedger(openWorkspace(options).store), options.case);
  const open = ranked(kase.findings.filter(({ state, disputed }) => state === 'open' || disputed));
  if (open.length === 0) throw new GainsayError('nothing-to-answer', `Case ${kase.label} has no open finding.`);
  const { rebuttalTemplate } = await import('../formats/rebuttal/template.js');
  const targets = open.map((finding) => toRebuttalTarget(finding));
  return rebuttalTemplate(kase.label, targets);
}

function oneAnswer({ finding, answer, text }: FindingAnswer): GivenAnswer {
  if (!ANSWERS.includes(answer)) throw new GainsayError('usage', `The answer must be one of ${ANSWERS.join(', ')}.`);
  if (!text?.trim())
    throw new GainsayError('empty-answer', 'An answer cannot be empty. Say what was done, or why not.');
  return { id: finding, answer, text: text.trim() };
}

interface RebuttalFile extends Pick<RespondResult, 'problems'> {
  path: string;
  text: string;
  answers: GivenAnswer[];
}

async function readRebuttalFile(workspace: Workspace, kase: Case, typed: string): Promise<RebuttalFile> {
  const path = resolve(workspace.cwd, typed);
  const text = readTextFile(path, typed);
  const own = kase.rounds
    .flatMap(({ subject, feedback }) => [listDocuments(subject).map(({ path }) => path), feedback?.path ?? []])
    .flat();
  if (own.some((stored) => realPath(absolutePath(workspace, stored)) === realPath(path))) {
    throw new GainsayError(
      'usage',
      `${typed} is the case's own subject or feedback file. Put the answers in a file of their own.`,
    );
  }
  const { readRebuttals } = await import('../formats/rebuttal/read.js');
  const raising = new Set(kase.findings.flatMap(({ claims }) => claims.map(({ round }) => round)));
  const latest = kase.rounds.findLast(({ id }) => raising.has(id))?.id;
  const targets = kase.findings.map((finding) => toRebuttalTarget(finding, latest));
  const { answers, problems } = readRebuttals(stripVTControlCharacters(text), targets);
  if (answers.length === 0 && problems.length === 0) {
    throw new GainsayError(
      'empty-answer',
      `${typed} answers no finding. Start from "gainsay respond ${kase.label} --template".`,
    );
  }
  return { path, text, answers, problems };
}

/** A free-form file counts a reviewer's claims as the latest round listed them. */
function toRebuttalTarget(finding: Finding, latest?: string): RebuttalTarget {
  const claims = finding.claims
    .filter(({ round }) => round === finding.claims.at(-1)?.round)
    .map(({ reviewer, position, round, title, why }) => ({
      reviewer,
      position: round === (latest ?? null) ? position : 0,
      text: why.includes(title) ? why : [title, why].filter(Boolean).join(' — '),
    }));
  return { id: finding.label, title: summarizeFinding(finding).title, claims };
}

function storeFile(draft: Draft, { text }: RebuttalFile): void {
  const digest = sha256(text);
  const isStored = draft.kase.events.some((event) => event.type === 'file.consumed' && event.digest === digest);
  if (!isStored) draft.add({ type: 'file.consumed', digest, text });
}

/** Deletes the file, unless it was edited after it was stored. */
function deleteFile(workspace: Workspace, { path, text }: RebuttalFile): void {
  try {
    if (readTextFile(path) === text) rmSync(path);
  } catch (error) {
    workspace.warn(`The answers are recorded, but the file was not deleted: ${errorMessage(error)}`);
  }
}

async function warnIfUnchanged(workspace: Workspace, view: LedgerView, kase: Case, answered: Finding[]): Promise<void> {
  const addressed = answered.filter(({ state }) => state === 'addressed');
  const digest = addressed.length > 0 ? (await currentSubject(workspace, view, kase))?.subject.digest : undefined;
  const unchanged = addressed.filter(
    (finding) => kase.rounds.findLast(({ id }) => isHeldIn(finding, id))?.subject.digest === digest,
  );
  if (!digest || unchanged.length === 0) return;
  const labels = unchanged.map(({ label }) => label).join(', ');
  workspace.warn(`${labels}: marked as addressed, but the subject is unchanged since the review. Is the fix saved?`);
}
