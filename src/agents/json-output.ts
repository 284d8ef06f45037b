import type * as z from 'zod';
import { tryOr } from '../core/errors.js';

/** `text` as JSON of this shape, or undefined if it is anything else. */
export function parseJson<T>(schema: z.ZodType<T>, text: string): T | undefined {
  return tryOr(() => schema.parse(JSON.parse(text)), undefined);
}

/** The lines of `text` that are JSON of this shape. Version managers and wrappers print lines of their own. */
export function parseJsonLines<T>(schema: z.ZodType<T>, text: string): T[] {
  return text.split('\n').flatMap((line) => (line.startsWith('{') ? (parseJson(schema, line) ?? []) : []));
}
