import { fenced, inline } from '../../../core/markdown.js';
import type { Approve } from '../../../proof/runner.js';
import { isRunByAgent } from '../../../verdicts/person.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { Person } from '../../runner/session.js';

/** Only a person at a terminal can let a reproduction run with no sandbox. Their answer holds for this command alone. */
export function approvalBy({ env }: Workspace, person: Person | undefined): Approve | undefined {
  if (person?.via !== 'terminal' || isRunByAgent(env)) return undefined;
  return async ({ files, setup, control, command }, problem) => {
    const question = [
      '**Run this reproduction with no sandbox?**',
      `There is no sandbox. ${problem}`,
      ...files.map(({ path, text }) => `${inline(path)}\n${fenced(text)}`),
      `Commands\n${fenced([setup, control, command].filter(Boolean).join('\n'), 'sh')}`,
      'A model wrote this. It would run in a copy of the project, with access to all your files and the network. ' +
        'Type "yes" to run it.',
    ];
    return /^y(?:es)?$/i.test((await person.ask(question.join('\n\n'), null))?.trim() ?? '');
  };
}
