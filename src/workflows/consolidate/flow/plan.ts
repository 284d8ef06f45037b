import * as z from 'zod';
import { oneLine } from '../../../core/text.js';
import { describeProblem, listProblems } from '../../../formats/flywheel/json-file.js';
import type { TaskMaterial } from '../../steps/step.js';
import type { AgendaFinding } from './agenda.js';
import type { SavedFile } from './contract.js';

/* What the workflow needs of a plan. A task spec and a Markdown plan each have a folder that provides it. */

export const words = z.string().refine((text) => text.trim() !== '', 'must not be blank');

export interface AnyEdit {
  edit: string;
  for: string[];
}

export function defineEdit<Name extends string, Fields extends z.ZodRawShape>(name: Name, fields: Fields) {
  const serves = z.array(z.string()).describe('Ids of the decisions and findings that this edit carries out');
  return z.strictObject({ edit: z.literal(name), for: serves, ...fields });
}

/** A tagged union's JSON Schema has `oneOf`, which OpenAI refuses. A plain one has `anyOf`, but cannot name a fault. */
export function toPlainUnion<Options extends readonly z.ZodObject[]>(tagged: z.ZodDiscriminatedUnion<Options>) {
  return z.union(tagged.options, { error: ({ input }) => listProblems(tagged, input).map(describeProblem).join('; ') });
}

/** What one edit really did, which the rules judge in place of what it claims. */
export interface EditResult {
  for: string[];
  changedTask: boolean;
  changedVerification: boolean;
  addedScenario: boolean;
  /** The parts of the plan whose old text is gone, and not merely added to. */
  replaced: string[];
}

/** A change to the user's own words, which is made only if they agree to it. */
export interface Amendment {
  for: string[];
  file: string;
  old: string;
  new: string;
  why: string;
}

/** Some texts, and what to call them in a message. */
export interface Quotable {
  name: string;
  texts: string[];
}

export interface Plan<Edit extends AnyEdit = AnyEdit> {
  editSchema: z.ZodType<Edit>;
  /** The part of the author's prompt that explains the edits. */
  editPrompt: string;
  /** The plan as the author sees it, with the user's own words marked out. */
  material: TaskMaterial[];
  userWords: TaskMaterial;
  /** What a finding may be deferred for contradicting: the user's words, or for this severity the plan's. */
  quotable(whose: 'user' | 'plan', finding: AgendaFinding): Quotable;
  /** Whether a finding's location can be found. */
  hasLocation(finding: AgendaFinding): boolean;
  /** Null if the edits for a fault of structure replace the part at fault. Otherwise, what they must do. */
  checkReplacement(finding: AgendaFinding, results: EditResult[]): string | null;
  listAmendments(edits: Edit[]): Amendment[];
  /** Makes the edits and records the lines. An edit that cannot be made is left out, and has a violation. */
  refine(work: { edits: Edit[]; lines: string[]; answered: string[] }): Refined;
  /** The changes from this plan to `files`, or nothing if there are none. It throws if they must not be written. */
  diff(files: SavedFile[]): string;
}

export interface Refined {
  files: SavedFile[];
  results: EditResult[];
  violations: string[];
}

export interface PlanFormat {
  open(files: SavedFile[]): Plan;
  /** The plan's lines among which consolidation records its own. The files need not be valid. */
  listLines(files: SavedFile[]): string[];
}

/** One entry a line, and nothing at all for an empty list. */
export function listMaterial(title: string, entries: unknown[]): TaskMaterial[] {
  return entries.length === 0 ? [] : [{ title, text: entries.map((entry) => JSON.stringify(entry)).join('\n') }];
}

/** Spacing, letter case and a closing full stop are no change. */
export function normalize(text: string): string {
  return oneLine(text).toLowerCase().replace(/\.$/, '');
}
