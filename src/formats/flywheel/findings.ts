import * as z from 'zod';
import { filled, readJson } from './json-file.js';

export const PRIORITIES = ['P1', 'P2', 'P3'] as const;
export type Priority = (typeof PRIORITIES)[number];

const flywheelFindingSchema = z.strictObject({
  title: filled,
  severity: z.enum(PRIORITIES),
  location: filled,
  failure: filled,
  fix: filled,
});
export type FlywheelFinding = z.infer<typeof flywheelFindingSchema>;

export const findingsFileSchema = z.strictObject({
  schema_version: z.literal(1),
  findings: z.array(flywheelFindingSchema),
  open_questions: z.array(z.string()),
});
export type FindingsFile = z.infer<typeof findingsFileSchema>;

export function readFindingsFile(text: string, file: string): FindingsFile {
  return readJson(findingsFileSchema, text, file, 'findings file');
}

const CONTRADICTS_USER = /^(?:\[pattern cluster\]\s*)?\[contradicts user\]\s*/i;

/** Flywheel marks a finding that disagrees with the user's request. Such a finding is advice only. */
export function isMarkedAsContradicting({ title }: FlywheelFinding): boolean {
  return CONTRADICTS_USER.test(title);
}

export function titleWithoutMark({ title }: FlywheelFinding): string {
  return title.replace(CONTRADICTS_USER, '') || title;
}
