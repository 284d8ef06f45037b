import { existsSync } from 'node:fs';
import { isAbsolute, posix, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { currentSubject, findCase } from '../cases/find-case.js';
import { addVerdict, openCase, record } from '../cases/record.js';
import { readHistory } from '../cases/related-cases.js';
import { type Case, listSubjectEvents, newCaseName, type Verdict } from '../core/case.js';
import { errorMessage, GainsayError } from '../core/errors.js';
import { type VerdictView, verdictView } from '../core/public-views.js';
import { stillFails } from '../core/reproduction.js';
import { type Subject, shortDigest, subjectPlace } from '../core/subject.js';
import { normalized } from '../core/text.js';
import { maskCredentials } from '../credentials/mask.js';
import { comparableBody, cycleNumber, looksLikeCycle } from '../formats/spec-kitty/cycle-file.js';
import { splitFrontmatter } from '../formats/spec-kitty/frontmatter.js';
import { commitFile, isCommitted } from '../git/commit-file.js';
import { assertWritable } from '../ledger/lock.js';
import { lacksKey } from '../ledger/signatures.js';
import { type LedgerView, viewLedger } from '../ledger/view.js';
import { describeSubject, readSubject } from '../subjects/kinds.js';
import type { CurrentSubject } from '../subjects/material.js';
import { isSelected, type Selector } from '../subjects/select.js';
import { loadConfig, policyFor } from '../workspace/config.js';
import { absolutePath, readTextFile, storedPath, typedPath } from '../workspace/files.js';
import {
  type Context,
  openWorkspace,
  refuseIfNested,
  requireRepository,
  type Workspace,
} from '../workspace/workspace.js';
import { cycleFilesIn, fileVerdict, writeCycleFile } from './cycle-files.js';
import { overrideFindings } from './decide.js';
import { refuseIfAgent, warnIfUnsigned } from './person.js';

export interface VerdictOptions extends Context, Selector {
  case: string;
  verdict: 'approve' | 'reject' | 'override';
  message?: string | undefined;
  feedbackFile?: string | undefined;
  repeat?: boolean | undefined;
  cycles?: string | undefined;
  commitCycle?: boolean | undefined;
}

export interface VerdictResult extends VerdictView {
  case: string;
  /** What it binds to, in a line. */
  description: string | null;
  cycle_file: string | null;
  /** The commit on the user's branch that holds the cycle file. */
  commit: string | null;
  warnings: string[];
}

/** Records a person's verdict. Once it is in the ledger, a cycle file that cannot be written is only a warning. */
export async function verdict(options: VerdictOptions): Promise<VerdictResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  if (options.verdict !== 'reject') refuseIfAgent(workspace.env, `${options.verdict} work`);
  if (workspace.repo) assertWritable(workspace.store);
  const folder = cyclesFolder(workspace, options);
  const message = messageFrom(workspace, options);
  const config = await loadConfig(workspace);
  const view = viewLedger(workspace.store);
  const known = findCase(view, options.case);
  const { subject, description } = await chooseSubject(workspace, view, known, options);
  const target = known ?? { ...newCaseName(options.case, subject), place: null };

  const { kase, recorded } = await record(workspace, (transaction) => {
    const draft = openCase(transaction, findCase(transaction.view, options.case) ?? target);
    refuseOwnCycleFile(workspace, draft.kase, folder, options.feedbackFile);
    const copied = options.verdict === 'reject' ? earlierCopy(workspace, draft.kase, message, folder) : null;
    const sameVerdict =
      !options.repeat && copied?.verdict?.subject?.digest === subject?.digest ? copied?.verdict : null;
    if (sameVerdict && isRetry(workspace, draft.kase, sameVerdict, options))
      return { kase: draft.kase, recorded: sameVerdict };
    if (copied && !options.repeat) {
      throw new GainsayError(
        'repeated-feedback',
        `This feedback is a copy of ${copied.name}. Write what is wrong now, or add --repeat if the same fault is still there.`,
      );
    }
    if (options.verdict === 'override' && subject) {
      const history = readHistory(workspace, transaction.view, subject, draft.kase);
      overrideFindings(transaction, history, policyFor(config, subject), message);
    }
    const added = addVerdict(workspace, transaction, draft, {
      verdict: options.verdict === 'reject' ? 'rejected' : 'approved',
      source: { kind: 'person', override: options.verdict === 'override' },
      repeats: copied?.verdict?.id ?? null,
      ...{ subject, message },
    });
    const filed = folder === null ? added : fileVerdict(workspace, draft, added, folder);
    return { kase: draft.kase, recorded: filed };
  });
  const failing = options.verdict === 'approve' ? kase.findings.filter((one) => stillFails(one, subject?.digest)) : [];
  for (const { label } of failing)
    workspace.warn(
      `The gate stays closed, because ${label}'s reproduction still fails. Only a fix or an override opens it.`,
    );
  if (recorded.verdict === 'approved') warnIfUnsigned(workspace, recorded);
  const files = await writeAndCommit(workspace, kase, recorded, options);
  return { case: kase.label, ...verdictView(kase, recorded), description, ...files, warnings: workspace.warnings };
}

function cyclesFolder(workspace: Workspace, { cycles, commitCycle }: VerdictOptions): string | null {
  if (cycles === undefined && commitCycle) throw new GainsayError('usage', '--commit-cycle needs --cycles DIR.');
  if (cycles === undefined) return null;
  const folder = storedPath(workspace, cycles) || '.';
  if (commitCycle && requireRepository(workspace, '--commit-cycle') && isAbsolute(folder)) {
    throw new GainsayError('usage', `${cycles} is outside the repository, so its file cannot be committed.`);
  }
  return folder;
}

function messageFrom({ cwd }: Workspace, { verdict: given, message, feedbackFile }: VerdictOptions): string {
  if (message !== undefined && feedbackFile !== undefined) {
    throw new GainsayError('usage', 'Give --message or --feedback-file, not both.');
  }
  const text = normalized(
    feedbackFile === undefined ? (message ?? '') : readTextFile(resolve(cwd, feedbackFile), feedbackFile),
  ).replaceAll('\r', '\n');
  if (given !== 'approve' && comparableBody(text) === '') {
    const need = given === 'reject' ? 'A rejection needs feedback' : 'An override needs a reason';
    const advice =
      feedbackFile === undefined ? 'Give --message TEXT or --feedback-file FILE' : `${feedbackFile} has none`;
    throw new GainsayError('empty-feedback', `${need}. ${advice}.`);
  }
  return maskCredentials(looksLikeCycle(text) ? splitFrontmatter(text).body : stripVTControlCharacters(text)).trim();
}

/** What the flags choose; else the case's subject as it is now; else as it last was. */
async function chooseSubject(
  workspace: Workspace,
  view: LedgerView,
  kase: Case | null,
  selector: VerdictOptions,
): Promise<{ subject: Subject | null; description: string | null }> {
  const last = kase?.subject ?? null;
  const current = isSelected(selector)
    ? await readSubject(workspace, view, selector, true)
    : kase && (await currentSubject(workspace, view, kase, true));
  if (kase && !isSelected(selector) && selector.verdict !== 'reject') refuseUnsignedChoice(workspace, kase, current);
  if (!current)
    return { subject: last, description: last && `the revision that the case last saw (${shortDigest(last.digest)})` };
  const subject = await current.retain();
  const edited = last && last.digest !== subject.digest ? ', which has changed since the case last saw it' : '';
  const description = `${describeSubject(workspace, subject)} as it is now (${shortDigest(subject.digest)})${edited}`;
  return { subject, description };
}

/** Anyone can point a case at other content, and a signer who named only the case would then vouch for that. */
function refuseUnsignedChoice({ store }: Workspace, kase: Case, current: CurrentSubject | null): void {
  const uses = listSubjectEvents(kase);
  const [last, signed] = [uses.at(-1), uses.findLast(({ signer }) => signer)?.subject];
  if (!store.team?.signers || !last || last.signer || lacksKey(store, 'gainsay-person')) return;
  const subject = current?.subject ?? last.subject;
  const isCheckedOut = current && (subject.kind !== 'change' || subject.form !== 'commit');
  const isSamePlace = !signed || subjectPlace(signed) === subjectPlace(subject);
  if (subject.digest === signed?.digest || (isCheckedOut && isSamePlace)) return;
  throw new GainsayError(
    'unsigned-subject',
    `Only an unsigned event says what case ${kase.label} is now about, so nothing was recorded. ` +
      'Name what you approve: a file, or --commit COMMIT --base BASE.',
  );
}

function cycleFolders(kase: Case, folder: string | null): Set<string> {
  const filed = kase.verdicts.flatMap(({ file }) => (file ? posix.dirname(file) : []));
  return new Set([...filed, ...(folder === null ? [] : [folder])]);
}

/** A cycle file holds an earlier verdict. As a note it would wrap that verdict in another. */
function refuseOwnCycleFile(workspace: Workspace, kase: Case, folder: string | null, typed: string | undefined): void {
  const source = typed === undefined ? '' : storedPath(workspace, typed);
  if (cycleNumber(posix.basename(source).toLowerCase()) === null) return;
  if (!cycleFolders(kase, folder).has(posix.dirname(source))) return;
  throw new GainsayError(
    'own-cycle-file',
    `${typed} is one of this case's own cycle files. Write the feedback under another name, such as feedback.md.`,
  );
}

/** The earlier cycle whose feedback this is. */
function earlierCopy(
  workspace: Workspace,
  kase: Case,
  message: string,
  folder: string | null,
): { name: string; verdict: Verdict | null } | null {
  const body = comparableBody(message);
  const same = kase.verdicts.findLast((earlier) => comparableBody(earlier.message) === body);
  if (same) return { name: `cycle ${same.label}`, verdict: same };
  for (const one of cycleFolders(kase, folder)) {
    const files = cycleFilesIn(absolutePath(workspace, one));
    const name = files.find(({ text }) => text !== null && comparableBody(text) === body)?.name;
    if (name) return { name, verdict: kase.verdicts.find(({ file }) => file === posix.join(one, name)) ?? null };
  }
  return null;
}

/** Whether this command is a retry of the last one, which recorded its verdict and then failed. */
function isRetry(workspace: Workspace, kase: Case, earlier: Verdict, options: VerdictOptions): boolean {
  const { file, source, verdict: given } = earlier;
  if (earlier !== kase.verdicts.at(-1) || source.kind !== 'person' || given !== 'rejected') return false;
  if (!file || posix.dirname(file) !== cyclesFolder(workspace, options)) return false;
  return (
    !existsSync(absolutePath(workspace, file)) ||
    Boolean(options.commitCycle && workspace.repo && !isCommitted(workspace.repo, file))
  );
}

async function writeAndCommit(
  workspace: Workspace,
  kase: Case,
  recorded: Verdict,
  { commitCycle }: VerdictOptions,
): Promise<Pick<VerdictResult, 'cycle_file' | 'commit'>> {
  if (!recorded.file) return { cycle_file: null, commit: null };
  let written: string | null = null;
  try {
    const stored = await writeCycleFile(workspace, kase, recorded);
    written = typedPath(workspace, stored);
    const message = `Record ${posix.basename(stored, '.md')} (${recorded.verdict}) for ${kase.slug}`;
    const commit = commitCycle && workspace.repo ? await commitFile(workspace.repo, stored, message) : null;
    return { cycle_file: written, commit };
  } catch (error) {
    const what = written ? `${written} was not committed` : 'its cycle file was not written';
    workspace.warn(`The verdict is recorded, but ${what}: ${errorMessage(error)}`);
    return { cycle_file: written, commit: null };
  }
}
