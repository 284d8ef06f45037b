import * as z from 'zod';
import { describeProblem, listProblems } from '../../../formats/flywheel/json-file.js';

export const words = z.string().refine((text) => text.trim() !== '', 'must not be blank');

const serves = z.array(z.string()).describe('Ids of the decisions and findings that this edit carries out');
const files = z.array(words).describe('Paths from the root of the repository');
const newTask = { description: words, files, test_scenarios: z.array(words) };

/** All that the author can do to a spec. None can reach the user's words, the summary or the success criteria. */
const anyEdit = z.discriminatedUnion('edit', [
  z.strictObject({
    edit: z.literal('rewrite-task'),
    for: serves,
    phase: words,
    task: words,
    description: words,
    add_files: files,
    add_test_scenarios: z.array(words),
  }),
  z.strictObject({ edit: z.literal('add-task'), for: serves, phase: words, task: words, ...newTask }),
  z.strictObject({ edit: z.literal('replace-task'), for: serves, phase: words, task: words, ...newTask }),
  z.strictObject({
    edit: z.literal('replace-phase'),
    for: serves,
    phase: words,
    goal: words,
    tasks: z.array(z.strictObject({ id: words, ...newTask })).min(1),
    verification: words,
  }),
  z.strictObject({
    edit: z.literal('add-test-scenarios'),
    for: serves,
    phase: words,
    task: words,
    test_scenarios: z.array(words),
  }),
  z.strictObject({ edit: z.literal('set-verification'), for: serves, phase: words, verification: words }),
  z.strictObject({
    edit: z.literal('set-manual-verification'),
    for: serves,
    phase: words,
    manual_verification: words.nullable(),
  }),
  z.strictObject({ edit: z.literal('replace-pattern'), for: serves, old: z.string(), new: words }),
]);

/** A tagged union's JSON Schema has `oneOf`, which OpenAI refuses. A plain one has `anyOf`, but cannot name a fault. */
export const editSchema = z.union(anyEdit.options, {
  error: ({ input }) => listProblems(anyEdit, input).map(describeProblem).join('; '),
});
export type Edit = z.infer<typeof editSchema>;
