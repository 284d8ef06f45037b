import { expect, test } from 'vitest';
import { modelServer } from '../../support/model-server.js';
import { reproduction, reviewedDefect } from '../../support/proof.js';

test('an API model reads the reviewed code, and writes the reproduction that Gainsay then runs', async () => {
  const { repo } = await reviewedDefect({ files: { 'helper.js': '// Only in this file\n' } });
  const server = await modelServer([{ tool: 'read_file', input: { path: 'helper.js' } }, { json: reproduction() }]);
  const env = { ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: 'made-up' };
  const { json } = await repo.run(['prove', '--author', 'anthropic:claude-opus-4-8', '--json'], { env });
  expect(json.findings).toMatchObject([{ id: 'F1', proof: 'reproduced' }]);
  expect(server.requests.map(({ body }) => body.includes('Only in this file'))).toEqual([false, true]);
});
