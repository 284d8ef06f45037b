import { expect, test } from 'vitest';
import { ANSWERS, CART_TEST, CHECK, FIXED_CART, gitState, problems, reviewedShop } from '../workflows/receive/shop.js';
import { CLIS, setUp } from './clis.js';

/** How a model gives a file new text, where `old` is what the file holds now. */
const REWRITES = {
  claude: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  opencode: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
  copilot: (path, text, old) =>
    old
      ? { tool: 'edit', input: { path, old_str: old, new_str: text } }
      : { tool: 'create', input: { path, file_text: text } },
};

test.each(Object.keys(REWRITES))(
  '%s, as the author, writes the test and the fix that Gainsay then proves',
  async (name) => {
    const repo = await reviewedShop();
    const write = (path, content) => REWRITES[name](repo.path(path), content, repo.exists(path) && repo.read(path));
    const { repo: machine } = await setUp(name, [
      { json: ANSWERS.assess },
      write('test/cart.js', CART_TEST),
      CLIS[name].read(repo.path('src/cart.js')),
      write('src/cart.js', FIXED_CART),
      { json: ANSWERS.fix },
    ]);
    const before = gitState(repo);
    const { json, code, stderr } = await repo.run(['receive', '--author', name, ...CHECK, '--json'], {
      env: machine.env,
    });

    expect(code, `${stderr}${JSON.stringify(json)}`).toBe(0);
    expect(json.items.map(({ proof }) => proof?.kind)).toEqual(['proven', undefined, undefined]);
    expect(repo.read(json.resolution_report)).toContain(`D1 launched - ${name}`);
    expect([problems(repo, json), gitState(repo)]).toEqual([[], before]);
  },
);
