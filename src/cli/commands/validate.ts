import type { Command } from 'commander';
import { counted, oneLine } from '../../core/text.js';
import { describeProblem } from '../../formats/flywheel/json-file.js';
import { type ChainFiles, type FileProblem, type ValidateResult, validate } from '../../views/validate.js';
import { EXIT, finish, paint } from '../output.js';

export function define(command: Command): void {
  command
    .argument('<file>', 'a code-review report, a resolution report, a task spec or a findings file')
    .option('--source-report <file>', 'for a resolution: the review that it answers')
    .option('--parent-report <file>', 'for a generation 1 review: the first review')
    .option('--parent-resolution <file>', 'for a generation 1 review or its resolution: the first resolution')
    .addHelpText('after', '\nExit codes: 0 valid, 1 invalid, 2 an error.')
    .action((file: string, flags: ChainFiles) => {
      const result = validate({ ...flags, file });
      finish(command, result, validationText, result.valid ? EXIT.done : EXIT.no);
    });
}

function validationText({ file, kind, valid, problems }: ValidateResult): string {
  const summary = valid
    ? `${paint('green', 'valid')}  ${oneLine(file)} (${kind})`
    : `${paint('red', 'invalid')}  ${oneLine(file)} (${kind}): ${counted(problems.length, 'problem')}`;
  return [...problems.map((problem) => oneLine(problemText(file, problem))), summary].join('\n');
}

function problemText(file: string, problem: FileProblem): string {
  if ('field' in problem) return `${file}: ${describeProblem(problem)}`;
  return `${file}:${problem.line}: ${problem.rule} ${problem.message}`;
}
