// Model-written answers to the workflow's tasks, valid unless a test overrides a field.

export const FILES = {
  'src/cart.js': 'export const total = (prices) => prices.reduce((sum, price) => sum + price);\n',
  'src/name.js': "export const initial = (name) => (name ? name[0] : '');\n",
  'README.md': 'Totals are whole cents. An empty cart costs nothing.\n',
};

export const CODE = { path: 'src/cart.js', quote: 'prices.reduce' };
export const CONTRACT = { path: 'README.md', quote: 'Totals are whole cents' };

export const chain = (findings, more) => ({
  findings,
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

const ruling = (finding, more) => ({
  finding,
  severity: null,
  evidence: 'Read along the chain',
  next: null,
  duplicate_of: null,
  reopen: null,
  challenge: null,
  fix: null,
  ...more,
});

export const confirmed = (finding, more) =>
  ruling(finding, { verdict: 'Confirmed', action: 'Fix required', fix: plan(), ...more });

export const dismissed = (finding, verdict = 'Disproved', more = {}) =>
  ruling(finding, { verdict, action: 'No change needed', challenge: challenge(), ...more });

export const open = (finding, more) =>
  ruling(finding, { verdict: 'Open', action: 'Evidence/answer required', next: 'Ask the owner', ...more });

export const assessed = (chains, ...rulings) => ({ chains, rulings, small_requests: [], discoveries: [] });

/** The rulings, with all their findings on one chain. */
export const judged = (...rulings) => assessed([chain(rulings.map(({ finding }) => finding))], ...rulings);

export const alone = { rationale: 'The chains are short and alike', specialists: [] };

export const change = (finding, more) => ({
  finding,
  done: true,
  files: ['src/cart.js'],
  summary: 'Start the sum at 0',
  failure_text: `${finding} is still broken`,
  no_test_reason: null,
  ...more,
});

export const fixed = (...changes) => ({ changes, discoveries: [], review_reason: null });

export const claim = (finding, quote, more) => ({
  finding,
  severity: 'major',
  title: quote,
  quote,
  path: null,
  line: null,
  ...more,
});
