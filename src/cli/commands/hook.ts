import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { lines, oneLine } from '../../core/text.js';
import type { PushedRef } from '../../setup/hooks/pre-push.js';
import type { Context } from '../../workspace/workspace.js';
import { commandContext } from '../options.js';
import { EXIT, finish, jsonText } from '../output.js';
import { changedText, nextText, obstaclesText, openOrClosed } from '../text/in-the-way.js';

export function define(command: Command): void {
  command
    .command('pre-push')
    .description('Gate the refs that git names on standard input')
    .argument('[remote...]', "the remote's name and address, as git gives them")
    .action(async () => {
      const input = await text(process.stdin);
      const { prePush } = await import('../../setup/hooks/pre-push.js');
      const result = await prePush(commandContext(command), input);
      const refText = ({ ref, open, message, changed, in_the_way, next }: PushedRef): string =>
        lines(
          `gainsay: ${openOrClosed(open)}  ${oneLine(`${ref}: ${message}`)}`,
          changedText(changed),
          obstaclesText({ in_the_way }),
          nextText(next),
        );
      const shown = lines(...result.refs.map(refText)) || 'gainsay: nothing to gate';
      finish(command, result, () => shown, result.open ? EXIT.done : EXIT.no);
    });
  command
    .command('stop')
    .description("Read an agent's stop event on standard input, and ask it for a review if one is due")
    .action(async () => answerAgent((await import('../../setup/hooks/stop.js')).stopHook));
  command
    .command('plan')
    .description("Read Claude Code's ExitPlanMode event on standard input, and ask it for a review if one is due")
    .action(async () => answerAgent((await import('../../setup/hooks/plan.js')).planHook));

  async function answerAgent(hook: (context: Context, input: string) => Promise<object | null>): Promise<void> {
    const input = await text(process.stdin);
    const answer = await hook(commandContext(command), input);
    if (answer) process.stdout.write(jsonText(answer));
  }
}
