import type { RawFinding } from '../../core/review.js';
import type { Subject } from '../../core/subject.js';
import type { LeftOut } from '../../subjects/rules/left-out.js';
import type { Snapshot } from '../ground/grounding.js';
import type { Coverage } from '../packet/already-read.js';
import type { PacketContent } from '../packet/packet.js';

export type Shown = Pick<PacketContent, 'overview' | 'pieces'>;

/** All that a round needs of one revision of a subject. */
export interface Material extends Shown {
  subject: Subject;
  snapshot: Snapshot;
  /** Of the whole subject, however little of it a later round sends. */
  leftOut: LeftOut[];
  /** Text files in another encoding, which are sent as far as they read as UTF-8. */
  notUtf8: string[];
  /** Whether what reviewers get holds a feedback section that Gainsay cannot vouch for. */
  hasEditedSection: boolean;
  lint(phase: string): RawFinding[];
  /** Only what a reviewer with this coverage has not read. */
  since?(coverage: Coverage): Shown | null;
  /** Fills `folder` with the read-only copy that reviewers may look through. */
  copyTo(folder: string): void;
  /** Keeps this revision on this machine. */
  retain(): void;
}
