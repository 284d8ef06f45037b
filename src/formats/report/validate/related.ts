/** The texts of the other files in a report's chain. */
interface RelatedTexts {
  /** Of a resolution: the review that it answers. */
  sourceReport?: string;
  /** Of a generation 1 review. */
  parentReport?: string;
  /** Of a generation 1 review, or of the resolution of one. */
  parentResolution?: string;
  /** Of a resolution: the file at its `Post-review report path`. */
  postReview?: string;
}

/** A file of the chain. `report` is the one being validated. */
export type Role = 'report' | keyof RelatedTexts;

export interface Related extends RelatedTexts {
  /** Whether `path`, as written in the file `from`, leads to the file `to`. Without it, paths are taken on trust. */
  leadsTo?: (path: string, from: Role, to: Role) => boolean;
}
