export { type GateOptions, type GateResult, gate } from './app/gate.js';
export type { ReviewOptions } from './app/prepare-review.js';
export { type RespondOptions, type RespondResult, respond } from './app/respond.js';
export { type ReviewResult, review } from './app/review.js';
export { type CaseStatus, type CaseSummary, type StatusOptions, status } from './app/status.js';
export type { FindingView, ReviewView, RoundView, SubjectView, VerdictView } from './app/views.js';
export type { RawFinding } from './core/review.js';
export { groupFindings } from './review/grouping/group-findings.js';
export { readReply } from './review/reply/read-reply.js';
