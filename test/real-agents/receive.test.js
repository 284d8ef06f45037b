import { expect, test } from 'vitest';
import { ANSWERS, CART_TEST, CHECK, FIXED_CART, gitState, problems, reviewedShop } from '../workflows/receive/shop.js';
import { setUp } from './clis.js';

test('claude, as the author, writes the test and the fix that Gainsay then proves', async () => {
  const repo = await reviewedShop();
  const write = (path, content) => ({ tool: 'Write', input: { file_path: repo.path(path), content } });
  const { repo: machine } = await setUp('claude', [
    { json: ANSWERS.assess },
    write('test/cart.js', CART_TEST),
    { tool: 'Read', input: { file_path: repo.path('src/cart.js') } },
    write('src/cart.js', FIXED_CART),
    { json: ANSWERS.fix },
  ]);
  const before = gitState(repo);
  const { json, code, stderr } = await repo.run(['receive', '--author', 'claude', ...CHECK, '--json'], {
    env: machine.env,
  });

  expect(code, `${stderr}${JSON.stringify(json)}`).toBe(0);
  expect(json.items.map(({ proof }) => proof?.kind)).toEqual(['proven', undefined, undefined]);
  expect(repo.read(json.resolution_report)).toContain('D1 launched - claude');
  expect([problems(repo, json), gitState(repo)]).toEqual([[], before]);
});
