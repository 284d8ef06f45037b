import type { Finding } from './case.js';
import { fenced, inline } from './markdown.js';
import type { BaseResult, CheckRun } from './proof.js';
import { type ProofStatus, proofByTests, proofStatus } from './reproduction.js';
import { tally } from './text.js';

/* What every face shows of a finding's proof. These shapes are public: add to them, and change nothing. */

export interface ReproductionView {
  command: string;
  /** The test files that the command needs. */
  files: string[];
  /** What the command printed when it last failed. */
  failing_lines: string;
  /** Null for the user's own tests, which are not run on the base. */
  base: BaseResult | null;
  /** Set under `policy.signers` if no signer made the run, so that it is only its writer's word. */
  unsigned?: true;
}

export interface ProofView {
  proof: ProofStatus;
  /** Null while it is unproven. */
  reproduction: ReproductionView | null;
  /** Why the last attempt at a reproduction, or the last run of one, showed nothing. */
  proof_note: string | null;
  /** The run that the note is about, if it printed anything. */
  noted_run: { command: string; lines: string } | null;
}

const UNSIGNED = 'proof not signed';

const BASE_WORDS: Record<BaseResult, string> = {
  regression: 'It passes on the base, so this change broke it.',
  'new-code': 'On the base it neither fails nor passes, as with new code.',
  'already-so': 'It fails on the base too.',
};

export function proofView(finding: Finding): ProofView {
  const proof = proofStatus(finding);
  if (finding.reproduction) {
    const { command, files, base, trials, unsigned } = finding.reproduction;
    const failing_lines = trials.findLast(({ result }) => result === 'fails')?.run.output_tail ?? '';
    const reproduction = {
      command,
      files: files.map(({ path }) => path),
      failing_lines,
      base,
      ...(unsigned && { unsigned }),
    };
    return { proof, reproduction, ...noteView(trials.at(-1)) };
  }
  const tests = proofByTests(finding);
  if (!tests) return { proof, reproduction: null, ...noteView(finding.notReproduced) };
  const { command, output_tail } = tests.failed;
  const { unsigned } = finding.answers.findLast(({ disposition }) => disposition === finding.disposition) ?? {};
  const reproduction = {
    command,
    files: tests.test_files,
    failing_lines: output_tail,
    base: null,
    ...(unsigned && { unsigned }),
  };
  return { proof, reproduction, ...noteView(null) };
}

function noteView(
  note: { reason: string | null; run?: CheckRun | undefined } | null | undefined,
): Pick<ProofView, 'proof_note' | 'noted_run'> {
  const run = note?.reason ? note.run : undefined;
  return {
    proof_note: note?.reason ?? null,
    noted_run: run?.output_tail ? { command: run.command, lines: run.output_tail } : null,
  };
}

/** A pass that no signer saw is only its writer's word, so it is not called proven. */
export function isProven({ proof, reproduction }: ProofView): boolean {
  return proof === 'proven' && !reproduction?.unsigned;
}

/** The status for a list. */
export function nameProof(view: ProofView): string {
  return view.proof === 'proven' && !isProven(view) ? UNSIGNED : view.proof;
}

/** What Gainsay saw, in plain sentences. Null if nobody has tried to reproduce the finding. */
export function describeProof({ proof, reproduction, proof_note }: ProofView): string | null {
  if (!reproduction) return proof_note && `Unproven. ${proof_note}`;
  const lead = reproduction.unsigned ? 'Claimed, in a run that no signer made' : 'Proven';
  const seen =
    proof === 'proven'
      ? [`${lead}: this failed on the reviewed code, and passes with the fix.`]
      : ['Reproduced: this fails on the reviewed code.', reproduction.base && BASE_WORDS[reproduction.base]];
  return [...seen, proof_note && `Its last run neither failed nor passed. ${proof_note}`].filter(Boolean).join(' ');
}

/** The run that backs those sentences: the one that went wrong if there is one, and otherwise the failing one. */
export function runToShow({ reproduction, noted_run }: ProofView): ProofView['noted_run'] {
  return noted_run ?? (reproduction && { command: reproduction.command, lines: reproduction.failing_lines });
}

/** The sentences with the command and its failing lines, as blocks of Markdown. */
export function proofMarkdown(view: ProofView): string[] {
  const [words, run] = [describeProof(view), runToShow(view)];
  if (words === null) return [];
  return [inline(words), ...(run ? [fenced(`$ ${run.command}\n${run.lines}`, 'console')] : [])];
}

/** Such as "2 proven, 1 reproduced". */
export function countProofs(findings: ProofView[]): string {
  return tally(['proven', UNSIGNED, 'reproduced', 'unproven'], findings.map(nameProof)) || 'no open finding';
}
