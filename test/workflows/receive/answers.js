// Model-written answers to the workflow's tasks, valid unless a test overrides a field.

export const FILES = {
  'src/cart.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price);\n',
  'src/name.js': "export const initial = (name) => (name ? name[0] : '');\n",
  'README.md': 'Totals are whole cents. An empty cart costs nothing.\n',
};

export const CODE = { path: 'src/cart.js', quote: 'prices.reduce' };
export const CONTRACT = { path: 'README.md', quote: 'Totals are whole cents' };

export const chain = (items, more) => ({
  items,
  trigger: 'total() is called at checkout',
  guards: 'Checked: none - there is no validation',
  propagation: 'the prices go to reduce',
  failure_semantics: 'Checked: none - nothing is stored',
  effect: 'the caller gets the sum',
  basis: { kind: 'requirement', evidence: 'the README', citation: CONTRACT },
  citations: [CODE],
  security_critical: false,
  gap: null,
  ...more,
});

export const challenge = (more) => ({
  counterclaim: 'The code is right',
  argument: 'The cited line handles it',
  citations: [CODE],
  limits: 'Other callers were not read',
  settlement: 'An input that fails',
  ...more,
});

export const plan = (more) => ({
  files: ['src/cart.js'],
  test_files: ['test/cart.js'],
  expected: 'An empty cart costs 0',
  risks: 'Callers that catch the error',
  command: null,
  ...more,
});

const ruling = (item, more) => ({
  item,
  evidence: 'Read along the chain',
  next: null,
  duplicate_of: null,
  reopen: null,
  challenge: null,
  fix: null,
  ...more,
});

export const confirmed = (item, more) =>
  ruling(item, { verdict: 'Confirmed', action: 'Fix required', fix: plan(), ...more });

export const dismissed = (item, verdict = 'Disproved', more = {}) =>
  ruling(item, { verdict, action: 'No change needed', challenge: challenge(), ...more });

export const open = (item, more) =>
  ruling(item, { verdict: 'Open', action: 'Evidence/answer required', next: 'Ask the owner', ...more });

export const judged = (...rulings) => ({ rulings, discoveries: [] });

export const alone = { rationale: 'The chains are short and alike', specialists: [] };

export const failing = (item, text = `${item} is still broken`) => ({ item, failure_text: text, no_test_reason: null });

export const fixed = (items, more) => ({
  changes: items.map((item) => ({ item, done: true, files: ['src/cart.js'], summary: 'Start the sum at 0' })),
  discoveries: [],
  review_reason: null,
  ...more,
});
