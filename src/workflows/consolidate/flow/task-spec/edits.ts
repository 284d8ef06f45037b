import * as z from 'zod';
import { defineEdit, toPlainUnion, words } from '../plan.js';

const files = z.array(words).describe('Paths from the root of the repository');
const scenarios = z.array(words);
const phase = words;
const inTask = { phase, task: words };
const newTask = { description: words, files, test_scenarios: scenarios };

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

export const editSchema = toPlainUnion(anyEdit);
export type SpecEdit = z.infer<typeof editSchema>;
