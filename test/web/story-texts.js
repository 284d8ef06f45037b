import { finding } from '../support/reviewers.js';

/* The subjects of a small shop's ledger, and what its reviewers find in them. All of it is model-written. */

const at = (path, severity, quote, title, why, fix = '', more = {}) =>
  finding(title, { path, severity, quote, why, fix, ...more });

export const PLAN_PATH = 'plans/webhook-retries.md';

export const PLAN_1 = `# Retry failed webhooks

A webhook that fails today is lost, and the merchant never learns that an order was paid. This plan makes delivery
survive an outage of up to a day.

## Delivery

1. Send the webhook inside the checkout transaction, so that the two cannot disagree.
2. On any failure, retry every 30 seconds for 24 hours.
3. Sign each attempt with the merchant's secret, and put the signature in \`X-Signature\`.
4. A worker claims due rows with \`SELECT … LIMIT 100\` and sends them in parallel.

## Storage

\`\`\`sql
CREATE TABLE deliveries (
  id       bigserial PRIMARY KEY,
  payload  jsonb NOT NULL,
  attempts int NOT NULL DEFAULT 0,
  due_at   timestamptz NOT NULL
);
\`\`\`

Delivered rows are kept for ever, with their payloads, for support to search.

## Rollout

| Stage | Merchants | Days |
| --- | --- | --: |
| Shadow | none: log only | 3 |
| Canary | the ten largest | 7 |
| General | all | 1 |

Run \`npm test\` to verify each stage, and see the [HTTP retry rules](https://www.rfc-editor.org/rfc/rfc9110#name-retry-after).
`;

export const PLAN_2 = PLAN_1.replace(
  'Send the webhook inside the checkout transaction, so that the two cannot disagree.',
  'Write a `deliveries` row inside the checkout transaction, and send it only after the commit.',
).replace('retry every 30 seconds for 24 hours', 'retry with exponential backoff and jitter, for up to 24 hours');

export const PLAN_3 = PLAN_2.replace('the ten largest', 'ten volunteers').replace(
  'On any failure,',
  'On a timeout, a 429 or a 5xx,',
);

const plan = (...fields) => at(PLAN_PATH, ...fields);

export const IN_PLAN = {
  transaction: plan(
    'blocker',
    'Send the webhook inside the checkout transaction',
    'A slow merchant holds the checkout transaction open',
    'The HTTP call runs while rows are locked, and a rollback cannot take back a webhook that was sent.',
    'Write an outbox row in the transaction, and send after the commit.',
  ),
  herd: plan(
    'major',
    'retry every 30 seconds for 24 hours',
    'Fixed retries flood a merchant that is recovering',
    'Each event makes 2,880 attempts, and they all fall due together.',
    'Back off exponentially, with jitter.',
  ),
  replay: plan(
    'minor',
    "Sign each attempt with the merchant's secret",
    'Signed requests can be replayed',
    'Nothing says that the signature covers a timestamp.',
  ),
  claim: plan(
    'major',
    'A worker claims due rows',
    'Two workers can claim the same rows',
    'A plain `SELECT` takes no lock, so with a second worker every merchant gets duplicates.',
    'Claim with `FOR UPDATE SKIP LOCKED`.',
  ),
  retention: plan(
    'question',
    'Delivered rows are kept for ever',
    'May payloads with addresses be kept for ever?',
    'They hold personal data, and an erasure request would have to reach them.',
    '',
    { needs_person: true },
  ),
  canary: plan('minor', 'the ten largest', 'The canary starts where a fault costs most', 'Begin with volunteers.'),
  invented: plan('minor', 'Store the queue in Redis', 'Redis is not durable', 'A restart would lose the queue.'),
  permanent: plan('major', 'On any failure', 'A 410 is retried for a day', 'Some failures are permanent.'),
};

export const SHOP = {
  'package.json': '{"type":"module"}\n',
  'check.js':
    "import { readdirSync } from 'node:fs';\nfor (const file of readdirSync('test')) await import('./test/' + file);\n",
  'test/empty.js': '',
  'README.md': 'Totals are whole cents. An empty cart costs nothing.\n',
  'src/cart.js': `/**
 * The price of a cart, in cents.
 */
export function total(lines) {
  let sum = 0;
  for (const line of lines) sum += line.price * line.quantity;
  return sum;
}
`,
};

export const DISCOUNTS = {
  'src/cart.js': `import { discountFor } from './coupons.js';

/**
 * The price of a cart, in cents.
 */
export function total(lines, code = null, now = new Date()) {
  const prices = lines.map((line) => line.price * line.quantity);
  const subtotal = prices.reduce((sum, price) => sum + price);
  return subtotal - discountFor(code, subtotal, now);
}
`,
  'src/coupons.js': `const COUPONS = new Map([
  ['WELCOME', { percent: 10, expires: '2031-01-01' }],
  ['FIVER', { cents: 500, expires: '2031-01-01' }],
]);

/** What a coupon takes off a subtotal, in cents. An unknown code takes nothing. */
export function discountFor(code, subtotal, now) {
  const coupon = code ? COUPONS.get(code.toUpperCase()) : undefined;
  if (!coupon || new Date(coupon.expires) <= now) return 0;
  if (coupon.percent) return Math.floor((subtotal * coupon.percent) / 100);
  return coupon.cents;
}
`,
  'package-lock.json': '{}\n',
};

export const IN_CODE = {
  empty: at(
    'src/cart.js',
    'major',
    'const subtotal = prices.reduce',
    'An empty cart throws',
    '`reduce` has no initial value, so `total([])` raises a TypeError where it used to return 0.',
    'Start the sum at 0.',
  ),
  nullCode: at('src/coupons.js', 'major', 'code.toUpperCase()', 'A missing code crashes the lookup', 'It may be null.'),
  negative: at(
    'src/coupons.js',
    'major',
    'return coupon.cents;',
    'A fixed coupon can make the total negative',
    'FIVER on a cart of 300 cents gives a total of -200.',
    'Cap the discount at the subtotal.',
  ),
};
