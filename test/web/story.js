import { expect } from 'vitest';
import { modelServer } from '../support/model-server.js';
import { approve, changes, model, shell } from '../support/reviewers.js';
import { folderOn, machine } from '../support/sandbox.js';
import {
  assessed,
  chain,
  challenge,
  confirmed,
  dismissed,
  fixed,
  change as made,
  open,
} from '../workflows/receive/answers.js';
import { writing } from '../workflows/receive/shop.js';
import { DISCOUNTS, IN_CODE, IN_PLAN, PLAN_1, PLAN_2, PLAN_3, PLAN_PATH, SHOP } from './story-texts.js';

const DOLLARS_PER_TOKEN = { architect: 12e-6, skeptic: 3e-6 };

const objects = (rating, summary, findings, earlier = []) => ({ ...changes(...findings), rating, summary, earlier });
const said = (status, ...ids) => ids.map((id) => ({ id, status, why: '' }));

/**
 * A repository whose ledger the real commands have filled: a plan in its third round, a change with a proven fix, an
 * approved document and one that was edited after its approval. Two reviewers state a cost, and `local` does not.
 */
export async function storyRepository() {
  const repo = folderOn(machine(), 'shop');
  repo.git('init', '-q', '-b', 'main');
  repo.git('config', 'user.name', 'maintainer');
  repo.git('config', 'user.email', 'maintainer@example.com');
  repo.commit(SHOP);
  const run = async (...args) => {
    const result = await repo.json(...args);
    expect(result.error).toBeUndefined();
    return result;
  };
  const round = await panelFor(repo, run);
  await documents(repo, run, round);
  await change(repo, run, round);
  await plan(repo, run, round);
  return repo;
}

async function panelFor(repo, run) {
  let replies;
  const server = await modelServer(({ json, body }) => {
    const text = JSON.stringify(replies[json.model]);
    const [input, output] = [body, text].map(({ length }) => Math.round(length / 3));
    return { text, usage: { input, output, cost: (input + 5 * output) * DOLLARS_PER_TOKEN[json.model] } };
  });
  const local = model(repo, 'local', approve());
  const api = (name) => ({ spec: `openrouter:${name}`, base_url: server.url });
  const reviewers = { architect: api('architect'), skeptic: api('skeptic'), local: local.command };
  const config = { reviewers, panel: Object.keys(reviewers), feedback: 'off' };
  const file = repo.write('../config.yaml', JSON.stringify(config));
  repo.env.OPENROUTER_API_KEY = 'mock';
  return (args, architect, skeptic, own) => {
    replies = { architect, skeptic };
    local.will(own);
    return run('review', ...args, '--config', file);
  };
}

async function documents(repo, run, round) {
  repo.commit({
    'docs/refunds.md': '# Refunds\n\nA refund goes back to the card that paid, within five days.\n',
    'docs/search.md': '# Search\n\nRebuild the product index each night.\n',
  });
  await round(['docs/search.md'], approve(), approve({ rating: 4 }), shell('echo "out of memory" >&2; exit 1'));
  repo.commit({ 'docs/search.md': '# Search\n\nRebuild the product index each hour.\n' });
  const partial = { ...IN_PLAN.canary, path: null, quote: null, title: 'Partial refunds are not covered', why: '' };
  await round(['docs/refunds.md'], approve({ rating: 4 }), objects(3, 'One gap.', [partial]), approve());
  await run('respond', 'docs-refunds', 'F1', '--deferred', 'They get a plan of their own.');
  await run('verdict', 'docs-refunds', 'override', '--message', 'Full refunds can ship first.');
}

async function change(repo, run, round) {
  const { empty, nullCode, negative } = IN_CODE;
  repo.git('checkout', '-qb', 'coupons');
  repo.commit(DISCOUNTS);
  const { findings } = await round(
    [],
    objects(3, 'Two edge cases break the total.', [empty, negative]),
    objects(2, 'The empty cart is a regression.', [empty]),
    objects(3, 'One crash.', [nullCode]),
  );
  const [real, unsure, wrong] = [empty, negative, nullCode].map(({ title }) => labelOf(findings, title));
  const guard = { citations: [{ path: 'src/coupons.js', quote: 'code ? COUPONS.get' }] };
  const test =
    "import assert from 'node:assert';\nimport { total } from '../src/cart.js';\nassert.equal(total([]), 0);\n";
  const author = model(
    repo,
    'author',
    assessed(
      [chain([real]), chain([unsure, wrong], guard)],
      confirmed(real, { evidence: 'total([]) reaches reduce with no initial value' }),
      open(unsure, { evidence: 'Nothing says whether the rest becomes credit' }),
      dismissed(wrong, 'Disproved', { evidence: 'The line tests `code` first', challenge: challenge(guard) }),
    ),
    writing(
      { 'test/cart.js': test, 'src/cart.js': DISCOUNTS['src/cart.js'].replace('+ price)', '+ price, 0)') },
      fixed(made(real, { failure_text: 'Reduce of empty array' })),
    ),
  );
  await run('receive', 'coupons', '--author', author.spec, '--check', 'node check.js');
  repo.git('add', 'src', 'test');
  repo.git('commit', '-qm', 'Start the sum at 0');
  await round(
    [],
    objects(4, 'The negative total remains.', [], [...said('fixed', real), ...said('stands', unsure)]),
    approve({ rating: 4 }),
    approve({ earlier: said('withdrawn', wrong) }),
  );
  repo.git('checkout', '-q', 'main');
}

async function plan(repo, run, round) {
  const { transaction, herd, replay, claim, retention, canary, invented, permanent } = IN_PLAN;
  const args = [PLAN_PATH, '--case', 'webhook-retries'];
  repo.write(PLAN_PATH, PLAN_1);
  const first = await round(
    args,
    objects(2, 'Sending inside the transaction is unsafe.', [transaction, herd, claim, retention]),
    objects(1, 'It would turn one outage into two.', [transaction, herd, replay, canary]),
    objects(3, 'The queue needs work.', [claim, invented]),
  );
  const label = ({ title }) => labelOf(first.findings, title);
  const answer = (id, kind, text) => run('respond', 'webhook-retries', id, `--${kind}`, text);
  await answer(label(transaction), 'addressed', 'Step 1 now writes an outbox row, and sends after the commit.');
  await answer(label(herd), 'addressed', 'Step 2 now backs off, with jitter.');
  await answer(label(replay), 'rebutted', 'The signer already covers a timestamp, and merchants check it.');
  await answer(label(invented), 'not-applicable', 'The plan does not use Redis.');
  repo.write(PLAN_PATH, PLAN_2);
  const second = await round(
    args,
    objects(
      3,
      'Better. The claim still races.',
      [],
      [...said('fixed', label(transaction), label(herd)), ...said('stands', label(claim))],
    ),
    objects(2, 'Not every failure deserves a retry.', [permanent], said('withdrawn', label(replay))),
    approve({ rating: 4 }),
  );
  await answer(labelOf(second.findings, permanent.title), 'addressed', 'Only a timeout, a 429 or a 5xx is retried.');
  await answer(label(canary), 'addressed', 'The canary is now ten volunteers.');
  await run('verdict', 'webhook-retries', 'reject', '--message', 'Settle retention before anyone builds this.');
  repo.write(PLAN_PATH, PLAN_3);
  await round(
    args,
    objects(4, 'Only the claim and retention are left.', [], said('stands', label(claim), label(retention))),
    approve({ rating: 4, earlier: said('fixed', labelOf(second.findings, permanent.title)) }),
    approve(),
  );
}

function labelOf(findings, title) {
  return findings.find((one) => one.title === title).id;
}
