import * as z from 'zod';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { oneLine, shortened } from '../../core/text.js';

export interface Problem {
  /** Such as `phases[1].tasks[0].files`; empty for the file as a whole. */
  field: string;
  message: string;
}

export const filled = z.string().min(1, 'must not be empty');

const SHOWN_PROBLEMS = 10;

export function parseJson(text: string, file: string): unknown {
  const json = text.replace(/^\uFEFF/, '');
  try {
    return JSON.parse(json);
  } catch (error) {
    const position = /at position (\d+)/.exec(errorMessage(error))?.[1];
    const line = position === undefined ? '' : ` on line ${json.slice(0, Number(position)).split('\n').length}`;
    const cause = json.trim() === '' ? 'it is empty' : oneLine(errorMessage(error));
    throw new GainsayError('invalid-json', `${file} is not valid JSON${line}: ${cause}. Mend it and try again.`);
  }
}

export function listProblems(schema: z.ZodType, value: unknown): Problem[] {
  const parsed = schema.safeParse(value, { error: ({ input }) => (input === undefined ? 'is missing' : undefined) });
  return (parsed.error?.issues ?? []).flatMap((issue) =>
    issue.code === 'unrecognized_keys'
      ? issue.keys.map((key) => ({ field: fieldName([...issue.path, key]), message: 'is not a field of this format' }))
      : [{ field: fieldName(issue.path), message: issue.message }],
  );
}

function fieldName(path: PropertyKey[]): string {
  const parts = path.map((part) => (typeof part === 'number' ? `[${part}]` : `.${shortened(String(part), 60)}`));
  return oneLine(parts.join('').replace(/^\./, ''));
}

export function describeProblem({ field, message }: Problem): string {
  return field === '' ? message : `${field}: ${message}`;
}

/** The value as the file has it, once the schema accepts it. The schema's own output would reorder the keys. */
export function readJson<Value>(schema: z.ZodType<Value>, text: string, file: string, what: string): Value {
  const value = parseJson(text, file);
  const problems = listProblems(schema, value);
  if (problems.length === 0) return value as Value;
  const lines = problems.slice(0, SHOWN_PROBLEMS).map((problem) => `  ${describeProblem(problem)}`);
  if (problems.length > SHOWN_PROBLEMS) lines.push(`  and ${problems.length - SHOWN_PROBLEMS} more`);
  throw new GainsayError('invalid-file', `${file} is not a valid ${what}. Mend it and try again.\n${lines.join('\n')}`);
}
