import * as z from 'zod';
import { describeProblem, listProblems } from '../../../formats/flywheel/json-file.js';

export const words = z.string().refine((text) => text.trim() !== '', 'must not be blank');

const files = z.array(words).describe('Paths from the root of the repository');
const scenarios = z.array(words);
const phase = words;
const inTask = { phase, task: words };
const newTask = { description: words, files, test_scenarios: scenarios };

function defineEdit<Name extends string, Fields extends z.ZodRawShape>(name: Name, fields: Fields) {
  const serves = z.array(z.string()).describe('Ids of the decisions and findings that this edit carries out');
  return z.strictObject({ edit: z.literal(name), for: serves, ...fields });
}

const newTasks = z.array(z.strictObject({ id: words, ...newTask })).min(1);

/** All that the author can do to a spec. None can reach the user's words, the summary or the success criteria. */
const anyEdit = z.discriminatedUnion('edit', [
  defineEdit('rewrite-task', { ...inTask, description: words, add_files: files, add_test_scenarios: scenarios }),
  defineEdit('add-task', { ...inTask, ...newTask }),
  defineEdit('replace-task', { ...inTask, ...newTask }),
  defineEdit('replace-phase', { phase, goal: words, tasks: newTasks, verification: words }),
  defineEdit('add-test-scenarios', { ...inTask, test_scenarios: scenarios }),
  defineEdit('set-verification', { phase, verification: words }),
  defineEdit('set-manual-verification', { phase, manual_verification: words.nullable() }),
  defineEdit('replace-pattern', { old: z.string(), new: words }),
]);

/** A tagged union's JSON Schema has `oneOf`, which OpenAI refuses. A plain one has `anyOf`, but cannot name a fault. */
export const editSchema = z.union(anyEdit.options, {
  error: ({ input }) => listProblems(anyEdit, input).map(describeProblem).join('; '),
});
export type Edit = z.infer<typeof editSchema>;
