import type { FeedbackTarget } from '../core/events.js';
import type { RawFinding } from '../core/review.js';
import type { Subject } from '../core/subject.js';
import type { LedgerView } from '../ledger/view.js';
import type { Workspace } from '../workspace/workspace.js';
import type { LeftOut } from './rules/left-out.js';
import type { Coverage, Piece, Snapshot } from './rules/snapshot.js';
import type { Selector } from './select.js';

/** What reviewers are sent of a subject. */
export interface Shown {
  /** What the whole subject is. If it is split, every part carries this. */
  overview: string;
  pieces: Piece[];
}

/** All that a round needs of one revision of a subject. */
export interface Material extends Shown {
  subject: Subject;
  snapshot: Snapshot;
  /** Of the whole subject, however little of it a later round sends. */
  leftOut: LeftOut[];
  /** The new path of each renamed file, by its old one. */
  renames?: Map<string, string>;
  /** Untracked files that are part of the subject. */
  untracked: string[];
  /** What lies within it and is no part of it, such as another repository. Each is a path with its reason. */
  excluded: string[];
  /** Text files in another encoding, which are sent as far as they read as UTF-8. */
  notUtf8: string[];
  /** Whether what reviewers get holds a feedback section that the ledger did not write. */
  hasEditedSection: boolean;
  /** The phase of work that the subject belongs to, unless the user names one. */
  defaultPhase: string;
  /** The part of the prompt that says what to look for in such a subject. */
  choosePrompt(phase: string): string;
  /** The commit that it is measured from. Null if there is none, and absent if it is not that kind of subject. */
  base?: string | null;
  readCommitMessages?(): string;
  lint(phase: string): RawFinding[];
  /** Only what a reviewer with this coverage has not read. */
  since?(coverage: Coverage): Shown | null;
  /** Fills `folder` with the read-only copy that reviewers may look through. */
  copyTo(folder: string): void;
  /** Keeps this revision on this machine. */
  retain(): void;
}

/** An earlier revision, as its reviewers saw it. */
export type KeptMaterial = Pick<Material, 'snapshot' | 'pieces' | 'leftOut' | 'renames'>;

/** What a subject is read from. Material can be used only while `scratch` lasts. */
export interface Surroundings {
  workspace: Workspace;
  view: LedgerView;
  scratch: string;
  /** Whether a change's trees are written to the repository. Otherwise nothing is. */
  lasting: boolean;
  /** The patterns of the paths that the project, as of this commit, keeps from reviewers. */
  readIgnored(base: string | null): Promise<string[]>;
}

/** What each kind's `material.ts` exports. */
export interface MaterialReader<Kind extends Subject = Subject> {
  readMaterial(surroundings: Surroundings, selector: Selector): Material | Promise<Material>;
  /** The revision must have been retained on this machine. */
  reopenMaterial(workspace: Workspace, scratch: string, subject: Kind): KeptMaterial;
}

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
  /** For a change: whether all of it would be kept from reviewers. It can be asked only until `read` ends. */
  hasNothingToSend?(ignored: string[]): Promise<boolean>;
}

/** All that depends on what kind of thing is reviewed. `kinds.ts` lists the kinds. */
export interface SubjectKind<Kind extends Subject = Subject> {
  /** Gives `use` the subject. Nothing is written, unless `lasting` asks that a change's trees stay in the repository. */
  read<Result>(
    from: Pick<Surroundings, 'workspace' | 'view' | 'lasting'>,
    selector: Selector,
    use: (current: CurrentSubject) => Promise<Result>,
  ): Promise<Result>;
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
