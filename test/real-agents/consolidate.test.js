import { expect, test } from 'vitest';
import { findingsFile, json, proposal, REQUEST, rewrite, sampleSpec } from '../workflows/consolidate/fixtures.js';
import { CLIS, setUp } from './clis.js';

test.each(Object.keys(CLIS))('gainsay consolidate with %s as author and rechecker', async (name) => {
  const steps = [{ json: proposal() }, { json: { findings: [] } }];
  const { server, repo } = await setUp(name, (_, index) => steps[index], {
    'spec.json': json(sampleSpec()),
    'review.findings.json': json(findingsFile()),
  });

  const { step } = await repo.json('consolidate', 'spec.json', '--author', name, '--recheck');
  expect(step.id).toBe('next-1');
  expect(repo.read('spec.json')).toContain(rewrite().description);
  expect(server.requests[1].body).toContain(REQUEST);
  expect(server.requests[1].body).not.toContain('Commas break rows');
});
