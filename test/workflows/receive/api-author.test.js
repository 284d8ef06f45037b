import { expect, test } from 'vitest';
import { modelServer } from '../../support/model-server.js';
import { ANSWERS, CART_TEST, CHECK, FIXED_CART, gitState, problems, reviewedShop } from './shop.js';

const write = (path, text) => ({ tool: 'write_file', input: { path, text } });

test('an API model, as the author, writes the test and the fix that Gainsay then proves', async () => {
  const repo = await reviewedShop();
  const server = await modelServer([
    { json: ANSWERS.assess },
    write('test/cart.js', CART_TEST),
    write('src/cart.js', FIXED_CART),
    { json: ANSWERS.fix },
  ]);
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'made-up' };
  const before = gitState(repo);
  const args = ['receive', '--author', 'anthropic:claude-opus-4-8', ...CHECK, '--json'];
  const { code, json: result } = await repo.run(args, { env });

  expect(code).toBe(0);
  expect(result.items.map(({ proof }) => proof?.kind)).toEqual(['proven', undefined, undefined]);
  expect([problems(repo, result), gitState(repo)]).toEqual([[], before]);
  // Only the task that edits files is offered the tools for it, and no schema has a pattern.
  expect(server.requests.map(({ json }) => json.tools?.length ?? 0)).toEqual([3, 6, 6, 6]);
  expect(JSON.stringify(server.requests.map(({ json }) => json.output_config))).not.toContain('"pattern"');
});
