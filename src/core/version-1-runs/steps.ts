import type { Asked, Channel, StepRecord } from '../run.js';

export interface OldStep extends StepRecord {
  id: string;
  name: string;
}

export interface OldAnswer {
  words: string;
  /** The option's number, from 1. */
  choice: number | null;
  via: Channel;
}

export function results<Result>(steps: OldStep[], ...names: string[]): Result[] {
  return steps.filter(({ name }) => names.includes(name)).map(({ result }) => result as Result);
}

/** Gives a step its question, and returns the chosen option's id. `options` are ids and texts, in the order shown. */
export function setQuestion(step: OldStep, title: string, options: string[][], about?: string): string | undefined {
  const listed = options.map(([id = '', text = '']) => ({ id, text }));
  step.question = { title, context: '', options: listed, about } satisfies Asked;
  return listed[((step.result as OldAnswer).choice ?? 0) - 1]?.id;
}
