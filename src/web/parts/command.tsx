import type { AnswerCommand } from '../../views/overview/waiting.js';
import type { Html } from './words.js';

const ANSWER_NAMES: Record<AnswerCommand['answer'], string> = {
  prove: 'Prove',
  decide: 'Decide',
  addressed: 'Addressed',
  rebutted: 'Rebutted',
  deferred: 'Deferred',
  'not-applicable': 'Not applicable',
};

/** A command line, with a button that copies it. */
export function Command({ text }: { text: string }): Html {
  return (
    <div class="copyable">
      <code class="command">{text}</code>
      <button type="button" data-copy={text} aria-live="polite">
        Copy
      </button>
    </div>
  );
}

/** A button for each way to answer a finding. It copies that command, and shows it in place of the first. */
export function AnswerButtons({ commands }: { commands: AnswerCommand[] }): Html | null {
  const [first] = commands;
  if (!first) return null;
  if (commands.length === 1)
    return (
      <div class="answering">
        <p class="label">Once it is fixed</p>
        <Command text={first.command} />
      </div>
    );
  return (
    <div class="answering">
      <p class="label">Copy a command to answer</p>
      <div class="buttons">
        {commands.map(({ answer, command }) => (
          <button type="button" data-copy={command}>
            {ANSWER_NAMES[answer]}
          </button>
        ))}
      </div>
      <Command text={first.command} />
    </div>
  );
}
