import type { FeedbackTarget } from '../core/events.js';
import type { Subject } from '../core/subject.js';
import type { LedgerView } from '../ledger/view.js';
import type { Workspace } from '../workspace/workspace.js';
import type { MaterialReader } from './material.js';
import type { Selector } from './select.js';

/** How a subject differs from an earlier revision. */
export interface Edits {
  /** The paths or the lines that differ. */
  changed: string[];
  summary: string;
}

/** A subject as it is now. */
export interface CurrentSubject {
  subject: Subject;
  /** Keeps this revision on this machine, and gives the subject as a verdict must record it. */
  retain(): Promise<Subject>;
  /** Null if `earlier` is other work altogether. */
  compareWith(earlier: Subject): Promise<Edits | null>;
}

/** All that depends on what kind of thing is reviewed. `kinds.ts` lists the kinds. */
export interface SubjectKind<Kind extends Subject = Subject> {
  /** Nothing is written, unless `lasting` asks that a change's trees stay in the repository. */
  read(workspace: Workspace, view: LedgerView, selector: Selector, lasting: boolean): Promise<CurrentSubject>;
  /** The selector that chooses this subject again. */
  select(workspace: Workspace, subject: Kind): Selector;
  /** What the subject covers, in a line. */
  describe(workspace: Workspace, subject: Kind): string;
  /** The name of a new case. */
  nameCase(workspace: Workspace, subject: Kind): string;
  /** Whether `now` is a later revision of the same work as `earlier`, which was in the same place. */
  continues(workspace: Workspace, earlier: Subject, now: Kind): boolean;
  /** Where feedback goes if nothing names a file. Null if the subject has no place for it. */
  chooseFeedbackFile(subject: Kind, shape: FeedbackTarget['shape']): FeedbackTarget | null;
  /** Loaded on demand, since `gate` and `status` need no diffs, lint or prompts. */
  loadMaterialReader(): Promise<MaterialReader<Kind>>;
}
