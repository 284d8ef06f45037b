import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { LOST_DATA, PLAN } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

const MARKUP = '<script>x</script> | ![a](https://example.com)\n\n# Heading\n```';

test('a case reads as its verdicts, findings, answers and rounds, and model text stays text', async () => {
  const repo = repository({ 'plan.md': PLAN });
  const hostile = finding(MARKUP, { severity: 'minor', why: MARKUP, fix: MARKUP, quote: MARKUP, path: MARKUP });
  const critic = model(repo, 'critic', { ...changes(LOST_DATA, hostile), summary: MARKUP }, approve());
  await repo.gainsay('review', 'plan.md', ...critic.flags);
  await repo.gainsay('respond', 'plan', 'F1', '--rebutted', 'The table is a scratch copy.');
  await repo.gainsay('review', 'plan.md', ...critic.flags);

  const { stdout } = await repo.gainsay('export', 'plan', '--format', 'markdown');
  expect(stdout).toContain('- Cycle 1: **rejected** by round 1');
  expect(stdout).toContain('**blocker** · rebutted · plan.md:3 · raised by critic');
  expect(stdout).toContain('**Answer:** The table is a scratch copy.');
  const html = new MarkdownIt({ html: true }).render(stdout);
  expect(html).not.toMatch(/<(?:script|img|a)\b/);
  expect([...html.matchAll(/<h\d>([\w ]+)/g)].map(([, title]) => title)).toEqual([
    ...['Case plan', 'Verdicts', 'Findings', 'F1', 'F2'],
    ...['Rounds', 'Round 1', 'Round 2'],
  ]);

  const second = await repo.gainsay('export', 'plan', '--format', 'markdown', '--round', '2');
  expect(second.stdout).toContain('### Round 2');
  expect(second.stdout).not.toMatch(/Round 1|Cycle 1/);
});
