import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import type { Command } from 'commander';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { normalized } from '../../core/text.js';
import { submit } from '../../workflows/runner/run.js';
import { MAX_FILE_BYTES, readTextFile } from '../../workspace/files.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

export function define(command: Command): void {
  withRunFlags(command)
    .argument('<case>', 'as the workflow printed it')
    .argument('<file>', 'the result as JSON, or - for standard input')
    .requiredOption('--step <id>', 'the step that it is for')
    .action(async (name: string, source: string, { step }: { step: string }) => {
      const file = source === '-' ? undefined : source;
      const result = parsed(
        file ? readTextFile(resolve(file), file) : await text(process.stdin),
        file ?? 'Standard input',
      );
      finishStep(command, await submit({ ...readRunOptions(command), case: name, step, result, file }));
    });
}

function parsed(json: string, source: string): unknown {
  if (json.length > MAX_FILE_BYTES)
    throw new GainsayError('too-large', `${source} is larger than the limit of 16 MiB.`);
  try {
    return JSON.parse(
      normalized(json)
        .trim()
        .replace(/^```(?:json)?\n([\s\S]*)\n```$/i, '$1'),
    );
  } catch (error) {
    throw new GainsayError('refused', `${source} is not JSON, and nothing was recorded: ${errorMessage(error)}`);
  }
}
