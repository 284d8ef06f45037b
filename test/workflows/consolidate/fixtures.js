export const REQUEST = 'Add a CSV export of my notes. No new dependencies. Never overwrite a file without --force.';

export const task = (id, description, files = ['src/export.js'], test_scenarios = []) => ({
  id,
  description,
  files,
  test_scenarios,
});

/** A small valid spec, in which `t1` is a task of both phases. */
export function sampleSpec() {
  return {
    schema_version: 1,
    summary:
      'Add an export command that writes every note to a single CSV file, in the order of creation, and that leaves existing files alone.',
    context: {
      key_files: ['src/cli.js — registers the commands'],
      patterns: ['Tests use Jest'],
      constraints: [`User feature description (verbatim, authoritative): ${REQUEST}`, 'Rows end in CRLF.'],
    },
    phases: [
      {
        id: 'phase-1',
        goal: 'Write the file.',
        files: ['src/export.js', 'src/rows.js'],
        tasks: [
          task(
            't1',
            'Check whether the target exists, then write the CSV.',
            ['src/export.js'],
            ['An existing file is kept'],
          ),
          task('t2', 'Join the fields of each note with commas.', ['src/rows.js']),
        ],
        verification: 'npx jest export',
        manual_verification: null,
      },
      {
        id: 'phase-2',
        goal: 'Ship the command.',
        files: ['src/cli.js'],
        tasks: [task('t1', 'Register the "export" command.', ['src/cli.js'])],
        verification: 'npx jest cli',
      },
    ],
    success_criteria: ['The export is a single file.'],
    open_questions: [],
  };
}

export const finding = (fields = {}) => ({
  title: 'Commas break rows',
  severity: 'P2',
  location: 'phase-1/t2',
  failure: 'Correctness. A comma in a note shifts every later column.',
  fix: 'Quote each field.',
  ...fields,
});

export const findingsFile = (findings = [finding()], open_questions = []) => ({
  schema_version: 1,
  findings,
  open_questions,
});

export const rewrite = (fields = {}) => ({
  edit: 'rewrite-task',
  for: ['F1'],
  phase: 'phase-1',
  task: 't2',
  description: 'Quote the fields of each note, and join them with commas.',
  add_files: [],
  add_test_scenarios: ['A note with a comma stays in one column'],
  ...fields,
});

export const replacement = (fields = {}) => ({
  edit: 'replace-task',
  for: ['F1'],
  phase: 'phase-1',
  task: 't1',
  description: 'Open the target in exclusive-create mode.',
  files: ['src/open.js'],
  test_scenarios: ['A file created meanwhile is kept'],
  ...fields,
});

export const judgement = (fields = {}) => ({
  id: 'F1',
  consistency: 'new-how',
  note: 'Commas shift columns',
  ...fields,
});

/** Integrates `finding()`, unless `fields` say otherwise. */
export const proposal = (fields = {}) => ({ decisions: [], findings: [judgement()], edits: [rewrite()], ...fields });

export const deferral = (consistency, note) => proposal({ findings: [judgement({ consistency, note })], edits: [] });

export const framed = (id = 'Q1') => ({
  id,
  topic: 'Test runner',
  context: 'Both phases are verified with it.',
  options: [
    { answer: 'Vitest', detail: 'faster' },
    { answer: 'Jest', detail: 'as planned' },
  ],
  why: 'The project already uses Vite.',
});

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
