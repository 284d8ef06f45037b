import { finding } from './reviewers.js';

export const PLAN = `# Plan: export orders

1. Drop the orders table.
2. Write every order to /tmp/export.csv.
3. Run \`npm test\` to verify the export.
`;

export const LOST_DATA = finding('Step 1 destroys every order', {
  severity: 'blocker',
  path: 'plan.md',
  line: 3,
  quote: 'Drop the orders table.',
  why: 'The table is dropped with no backup, so all orders are lost.',
});

export const SHARED_FILE = finding('Concurrent exports overwrite one temporary file', {
  path: 'plan.md',
  line: 4,
  quote: 'Write every order to /tmp/export.csv.',
  why: 'Two customers who export at once receive each other’s rows.',
});

/** Source code of `count` distinct lines. */
export function code(name, count) {
  return Array.from(
    { length: count },
    (_, at) => `export const ${name}${at} = compute(${at}, 'value of ${name}');\n`,
  ).join('');
}
