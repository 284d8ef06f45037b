import { describeProof, isProven, type ProofView, runToShow } from '../../core/proof-view.js';
import { lines, oneLine, printable } from '../../core/text.js';
import { paint, wrapped } from '../output.js';

export const PROOF_TONES = { proven: 'green', reproduced: 'red', unproven: 'dim' } as const;

/** What Gainsay saw of a finding: a sentence, the command, and the lines with which it failed. Empty if it ran nothing. */
export function proofText(view: ProofView, indent: string): string {
  const { proof } = view;
  const words = describeProof(view);
  if (words === null) return '';
  const sentence = wrapped(oneLine(words), indent).replace(/\w+/, (status) => paint(PROOF_TONES[proof], status));
  const run = runToShow(view);
  if (!run) return sentence;
  const passes = isProven(view) && view.proof_note === null;
  const bar = `${indent}${paint(passes ? 'dim' : 'red', '│')}`;
  const failing = printable(run.lines).split('\n').filter(Boolean);
  return lines(
    sentence,
    paint('bold', `${indent}$ ${printable(run.command).replaceAll('\n', `\n${indent}  `)}`),
    ...failing.map((line) => `${bar} ${passes ? paint('dim', line) : line}`),
    passes && `${indent}${paint('green', '✔ passes now')}`,
  );
}
