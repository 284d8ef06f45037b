import * as z from 'zod';

/* The words in which `receive` rules on a finding. They are stored with its answer, so they never change. */

/** The finding is real, as written or in a smaller form. */
export const UPHELD = ['Confirmed', 'Narrowed', 'Reclassified'] as const;
/** The finding calls for no change. */
export const DISMISSED = ['Disproved', 'Stale', 'Duplicate', 'Intentional'] as const;
export const UNDECIDED = ['Unverifiable', 'Open'] as const;
export const rulingVerdictSchema = z.enum([...UPHELD, ...DISMISSED, ...UNDECIDED]);
export type RulingVerdict = z.infer<typeof rulingVerdictSchema>;

const CODING_ACTIONS = ['Fix required', 'Test required'] as const;
export const INQUIRY_ACTIONS = ['Evidence/answer required', 'Coverage verification required'] as const;
export const actionSchema = z.enum(['No change needed', ...CODING_ACTIONS, ...INQUIRY_ACTIONS, 'Carried forward']);

/** How far the action has got. */
export const implementationSchema = z.enum([
  'Not needed',
  'Not started',
  'Implemented',
  'Verified',
  'Blocked',
  'Carried forward',
]);
export type Implementation = z.infer<typeof implementationSchema>;

/** What can say how code should behave. The inferred kinds are no ground for a fix or a dismissal. */
export const STATED_BASES = ['owner-decision', 'requirement', 'public-contract', 'approved-design', 'hard-invariant'];
export const INFERRED_BASES = ['test-evidence', 'code-history', 'product-intent'];

export const isUpheld = (verdict: string): boolean => UPHELD.some((one) => one === verdict);
export const isDismissed = (verdict: string): boolean => DISMISSED.some((one) => one === verdict);
export const isUndecided = (verdict: string): boolean => UNDECIDED.some((one) => one === verdict);
export const changesCode = (action: string): boolean => CODING_ACTIONS.some((one) => one === action);
