import { fenced } from '../../../core/markdown.js';
import { ask, type Flow, notice } from '../../steps/step.js';
import { act, type Baseline, type Intake } from './contract.js';
import type { RuledFinding } from './model.js';

/** Runs commands on the code as it was received, and tells the person of each that already fails. */
export function* runBaselines(commands: string[]): Flow<Baseline[]> {
  const baselines = commands.length > 0 ? yield* act('run-baselines', commands) : [];
  for (const { command, exit_code, output_tail } of baselines.filter((one) => one.exit_code !== 0)) {
    const outlook =
      exit_code === null
        ? 'It did not end by itself, so it will prove nothing.'
        : 'It can still prove a new test, as long as nothing else starts to fail.';
    const shown = fenced(`$ ${command}\n${output_tail}`, 'console');
    yield* notice(
      `**This check already fails,** in a copy of the project with nothing changed. ${outlook}\n\n${shown}`,
    );
  }
  return baselines;
}

/** A command that a model proposed runs only if a person approves it at a terminal. `asked` counts earlier questions. */
export function* approveCommands(actionable: RuledFinding[], intake: Intake, asked: number): Flow<string[]> {
  const approved: string[] = [];
  const proposed = new Set(intake.terminal ? actionable.flatMap(({ fix }) => fix?.command ?? []) : []);
  for (const [index, command] of [...proposed].filter((one) => !intake.checks.includes(one)).entries()) {
    const { option, via } = yield* ask('approve-command', {
      number: asked + index + 1,
      title: 'May Gainsay run this command to verify the fixes?',
      context: `The author proposes it. It would run in a copy of your project, with your rights.\n\n${fenced(command, 'sh')}`,
      options: [
        { id: 'skip', text: 'Do not run it' },
        { id: 'run', text: 'Run it' },
      ],
      other: 'do not run it',
    });
    if (option === 'run' && via === 'terminal') approved.push(command);
  }
  return approved;
}
