/* Model-written results and replies, for tests to give in an author's and a reviewer's place. */

const NOTES = {
  brief: 'Let people download the report as CSV.',
  known_knowns: ['src/report.js builds the rows.'],
  unknown_knowns: ['Spreadsheet users expect a header row.'],
  known_unknowns: [],
  unknown_unknowns: ['Very large reports.'],
};

export const NO_QUESTION = { notes: NOTES, question: null };

export function question(text = 'Which separator should the export use?', more = {}) {
  const content = { question: text, context: 'Spreadsheets differ by locale.', options: ['Commas.', 'Semicolons.'] };
  return { notes: NOTES, question: { ...content, sample: null, ...more } };
}

export const DRAFT = {
  title: 'CSV export',
  outcome: 'The report can be downloaded as CSV.',
  context: 'Rows come from src/report.js.',
  decisions: '',
  approach: '1. Write the rows.\n\nEnd of steps.',
  constraints: 'No new dependency.',
  references: [{ path: 'src/report.js', why: 'builds the rows' }],
  out_of_scope: 'Excel files.',
  risks: 'Large reports use much memory.',
};

/** A revision that answers each comment with a line of its own. */
export function revision(ids, mark = 'Revised.') {
  const lines = [...ids.map((id) => `Handle point ${id.slice(1)}.`), mark].join('\n\n');
  return {
    edits: [{ for: ids, old: 'End of steps.', new: `${lines}\n\nEnd of steps.` }],
    applied: ids.map((id) => ({ id, how: 'Added a step' })),
  };
}

/** The author's sorting of `comments`, with those in `raised` put to the client. */
export function screening(comments, raised = []) {
  const personal = comments.filter(({ id, needsPerson }) => needsPerson || raised.includes(id)).map(({ id }) => id);
  return {
    self_resolvable: comments.map(({ id }) => id).filter((id) => !personal.includes(id)),
    decisions: personal.map((id) => ({
      comments: [id],
      question: `May the export include archived rows (point ${id.slice(1)})?`,
      context: 'They are hidden on screen.',
      resolution: 'Leave them out.',
    })),
  };
}

/** The comments that a task's text lists. */
export function commentsIn(text) {
  return [...text.matchAll(/^- \*\*([EF]\d+)\*\*( \(needs the client\))?/gm)].map(([, id, flag]) => ({
    id,
    needsPerson: !!flag,
  }));
}

/** A reply in the Consultant's shape. A title that ends with "?" needs the client. */
export function reply(rating, verdict, titles = [], notes = '') {
  const findings = titles.map(
    (title, index) =>
      `${index + 1}. ${title}\n   Evidence: the plan is silent on it.\n   ${title.endsWith('?') ? 'Decision needed' : 'Correction'}: Settle it.`,
  );
  const head = [`RATING: ${rating}/5`, `VERDICT: ${verdict}`, `ACTIONABLE COMMENTS: ${titles.length}`];
  return [...head, ...findings, ...(notes ? ['', 'NOTES:', `- ${notes}`] : [])].join('\n');
}
