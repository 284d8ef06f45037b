import { posix } from 'node:path';
import type { Reproduction } from '../../../core/proof.js';
import { oneLine, shortened } from '../../../core/text.js';
import type { Proposal, Setback, Target } from './contract.js';

const MAX_FILES = 20;
const MAX_LENGTH = 100_000;
const MAX_COMMAND_LENGTH = 8000;
const MIN_FAILURE_LENGTH = 4;
const REASON_LENGTH = 500;
/** Any broken script prints one of these. */
const COMMON_FAILURE = /^\W*(?:\w*(?:error|exception)|fail(?:ed|s|ure|ing)?|not ok|traceback|panic(?:ked)?)\W*$/i;

/** The reproduction that a model proposed, or why there is nothing worth running. */
export function readProposal(proposal: Proposal, target: Target): Reproduction | Setback {
  const refuse = (reason: string): Setback => ({ reason, output: '', final: false });
  const [setup, control, command, failure, cannot] = (
    ['setup', 'control', 'command', 'failure', 'cannot'] as const
  ).map((field) => proposal[field]?.trim() || null);
  const { files } = proposal;
  if (cannot)
    return { reason: `The author model says: ${shortened(oneLine(cannot), REASON_LENGTH)}`, output: '', final: true };
  if (!control || !command || !failure) return refuse('It lacks a control, a command or a failure text.');
  if (control === command) return refuse('Its control is the same as its command.');
  if (failure.length < MIN_FAILURE_LENGTH || COMMON_FAILURE.test(failure))
    return refuse('Its failure text is one that any broken script would print.');
  if (files.length > MAX_FILES || JSON.stringify(proposal).length > MAX_LENGTH)
    return refuse(`It has more than ${MAX_FILES} files or ${MAX_LENGTH.toLocaleString('en')} characters.`);
  if ([setup ?? '', control, command].some((line) => line.length > MAX_COMMAND_LENGTH || line.includes('\0')))
    return refuse(`A command has a NUL, or more than ${MAX_COMMAND_LENGTH.toLocaleString('en')} characters.`);
  if (files.some(({ path }) => posix.normalize(path) === target.path))
    return refuse(`It replaces ${target.path}, so it could never see a fix there.`);
  return { files, setup: setup ?? null, control, command, failure };
}
