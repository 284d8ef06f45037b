import * as z from 'zod';
import { requirementAnswerSchema } from './requirements.js';

/** Worst first. P1, P2 and P3 are the first three. */
export const SEVERITIES = ['blocker', 'major', 'minor', 'question'] as const;
export const severitySchema = z.enum(SEVERITIES);
export type Severity = z.infer<typeof severitySchema>;

/** What reviewers and other tools call each severity, as alternatives for a pattern. */
export const SEVERITY_WORDS: [Severity, string][] = [
  ['blocker', 'blocker|blocking|critical|p0|p1'],
  ['major', 'major|high|important|p2'],
  ['minor', 'minor|medium|med|moderate|low|nit|nitpick|suggestion|non-blocking|optional|info|p3'],
  ['question', 'question'],
];

/** One reviewer's answer. `none` is a review that failed, was empty, was cut off or could not be read. */
export const reviewVerdictSchema = z.enum(['approve', 'changes', 'comment', 'none']);
export type ReviewVerdict = z.infer<typeof reviewVerdictSchema>;

/** One claim in one reviewer's words, before grounding and grouping. */
export const rawFindingSchema = z.object({
  title: z.string(),
  severity: severitySchema,
  path: z.string().nullable(),
  line: z.number().nullable(),
  quote: z.string().nullable(),
  why: z.string(),
  fix: z.string(),
  needs_person: z.boolean(),
  /** The label of an earlier finding that this one raises again. */
  repeats: z.string().nullable(),
});
export type RawFinding = z.infer<typeof rawFindingSchema>;

/** What a reviewer says about a finding of an earlier round, named by its label. */
export const followUpSchema = z.object({
  id: z.string(),
  status: z.enum(['fixed', 'stands', 'withdrawn']),
  why: z.string(),
});
export type FollowUp = z.infer<typeof followUpSchema>;

/** A reply once it has been read. */
export const readingSchema = z.object({
  verdict: reviewVerdictSchema,
  rating: z.number().nullable(),
  summary: z.string(),
  findings: z.array(rawFindingSchema),
  earlier: z.array(followUpSchema),
  notes: z.array(z.string()),
  /** In a round against a plan. Absent if the call gave no review to read them from. */
  requirements: z.array(requirementAnswerSchema).optional(),
  /** Why the verdict is `none`; null for any other verdict. */
  error: z.string().nullable(),
});
export type Reading = z.infer<typeof readingSchema>;

/** What a call cost. Null is unknown, never zero. */
export const usageSchema = z.object({
  input_tokens: z.number().nullable(),
  output_tokens: z.number().nullable(),
  cost_usd: z.number().nullable(),
});
export type Usage = z.infer<typeof usageSchema>;

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(threshold);
}

export function worstSeverity(severities: Severity[]): Severity {
  return SEVERITIES.find((severity) => severities.includes(severity)) ?? 'question';
}

/** The reading of a call that gave no review. */
export function noReview(error: string): Reading {
  return { verdict: 'none', rating: null, summary: '', findings: [], earlier: [], notes: [], error };
}

export const NO_USAGE: Usage = { input_tokens: null, output_tokens: null, cost_usd: null };

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = (key: keyof Usage): number | null => (a[key] === null ? b[key] : a[key] + (b[key] ?? 0));
  return { input_tokens: sum('input_tokens'), output_tokens: sum('output_tokens'), cost_usd: sum('cost_usd') };
}
