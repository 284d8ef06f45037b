/** A finding that a rebuttal file may answer. */
export interface RebuttalTarget {
  /** Such as `F3`, or `F3@ab12`. */
  id: string;
  title: string;
  /** `position` counts from 1 in that reviewer's own list. */
  claims: { reviewer: string; position: number; text: string }[];
}
