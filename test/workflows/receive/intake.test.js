import { describe, expect, test } from 'vitest';
import { readReviewReport } from '../../../src/formats/report/read/review-report.ts';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import { HANDOFFS } from '../../../src/formats/report/vocabulary.ts';
import { writeReview } from '../../../src/formats/report/write/review.ts';
import { unreviewedArea } from '../../../src/workflows/receive/effects/sources/received.ts';
import { addReportIds, toItems } from '../../../src/workflows/receive/reports/items.ts';
import { remembered } from '../../support/remembered.js';
import { approve, model, shell } from '../../support/reviewers.js';
import { plainFolder } from '../../support/sandbox.js';
import { assessed, chain, claim, dismissed, judged, open } from './answers.js';
import { ANSWERS, problems, reports, reviewedShop, shop, submit } from './shop.js';

const draft = (kind, title) => ({
  kind,
  title,
  severity: 'major',
  text: 'It fails',
  path: 'src/cart.js',
  line: 1,
  reviewers: ['R1'],
});
const REPORT = writeReview({
  id: 'cr-20260301-abc123',
  chain: 'rc-20260301-abc123',
  path: 'review.md',
  at: '2026-03-01T10:00:00Z',
  parents: null,
  scope: {
    kind: 'working tree',
    description: 'The cart',
    baseline: 'HEAD',
    target: 'working tree',
    fingerprint: 'sha256:opaque',
  },
  paths: [],
  reviewers: [],
  incomplete: null,
  answers: {},
  items: toItems(
    addReportIds([
      draft('defect', 'An empty cart throws'),
      draft('test-gap', 'Nothing tests an empty cart'),
      unreviewedArea('Names', 'Read them'),
    ]),
  ),
});

/** Receives a file, and leaves every item open. */
async function received(name, text, repo = shop()) {
  repo.write(name, text);
  let result = await repo.json('receive', name);
  const asked = [...result.step.text.matchAll(/^- id: (F\d+)\n( {2}kind: review-fault)?/gm)];
  const chains = asked.flatMap(([, label, isFault]) => (isFault ? [] : chain([label])));
  if (asked.length > 0) result = await submit(repo, result, assessed(chains, ...asked.map(([, label]) => open(label))));
  expect([repo.read(name), problems(repo, result)]).toEqual([text, []]);
  return {
    ...result,
    repo,
    ids: result.items.map(({ report_id }) => report_id),
    resolution: repo.read(result.resolution_report),
  };
}

describe('a code-review report', () => {
  const receivedReport = remembered((text) => received('review.md', text));

  test.each([
    ['as written', REPORT],
    ['with a byte order mark, CRLF and a title on top', `\uFEFF${`# Ours\n\n${REPORT}`.replaceAll('\n', '\r\n')}`],
  ])('%s gives its findings, test gaps and uncovered areas, with their keys', async (_, text) => {
    const { ids, source_report, resolution, repo } = await receivedReport(text);
    expect([ids, source_report]).toEqual([['F1', 'T1', 'A1'], 'review.md']);
    expect(resolution).toContain('Scope match: `Unknown`');
    expect((await repo.json('status', 'cart')).findings).toHaveLength(3);
  });

  test.each([
    ['disagrees with itself', REPORT.replace('### F1 Major', '### F2 Major'), 'Index/card agreement: `no - I'],
    [
      'cites a file that is gone',
      REPORT.replaceAll('](src/cart.js', '](src/gone.js'),
      'Source/current scope agreement: `no - I1`',
    ],
    [
      'asks to be regenerated',
      REPORT.replace(/(?<=Handoff status: `)[^`]*/, HANDOFFS.regenerate),
      'asks to be regenerated first',
    ],
    ['lacks a section', REPORT.replace('## Evidence Appendix', ''), 'structurally valid: `no`'],
    ['has a wrong fingerprint', REPORT.replace(/ifp-sha256:\w{8}/g, 'ifp-sha256:00000000'), 'a mended copy'],
  ])('that %s yields intake items', async (_, text, words) => {
    expect((await received('review.md', text)).resolution).toContain(words);
  });

  test('keeps the words of a card whose heading is mistyped', () => {
    const { findings, disagreements } = readReviewReport(REPORT.replace('### F1 Major -', '### F1 Major –'));
    expect([findings[0].card, disagreements[0].aspect]).toEqual([expect.stringContaining('It fails'), 'index-card']);
  });

  test('that is received twice makes its findings once, and a fresh resolution each time', async () => {
    const first = await receivedReport(REPORT);
    const second = await received('review.md', REPORT, first.repo);
    expect(second.items.map(({ finding }) => finding)).toEqual(['F1', 'F2', 'F3']);
    expect(reports(first.repo)).toEqual(
      Array(2).fill(expect.stringMatching(/^\d{4}-\d\d-\d\d-code-review-resolution-cr-20260301-abc123-\w+\.md$/)),
    );
  });

  test("that was exported from a round is valid, and is answered on that round's findings", async () => {
    const repo = await reviewedShop();
    const { stdout } = await repo.gainsay('export', 'cart', '--format', 'report');
    expect(validateReport(stdout)).toEqual([]);
    repo.write('exported.md', stdout);
    let result = await repo.json('receive', 'exported.md', '--no-fix');
    result = await submit(repo, result, ANSWERS.assess);
    expect(repo.read(result.resolution_report)).toContain('Scope match: `Exact`');
    expect((await repo.json('status', 'cart')).findings.map(({ state }) => state)).toEqual([
      'open',
      'rebutted',
      'rebutted',
    ]);
  });
});

describe('a SARIF log', () => {
  const sarif = (results) =>
    JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'scan' } }, results }] });
  const result = {
    message: { text: 'Unsafe' },
    locations: [{ physicalLocation: { artifactLocation: { uri: 'file:///ci/src/cart.js' } } }],
  };

  test('gives an item for each result, even for two that read the same', async () => {
    const { ids, repo, source_report } = await received('scan.json', sarif([result, result]));
    expect([ids, validateReport(repo.read(source_report))]).toEqual([['F1', 'F2'], []]);
  });

  test('with an error notification and no results is not Resolved, and no model can dismiss that', async () => {
    const toolExecutionNotifications = [{ level: 'error', message: { text: 'The rules file is invalid' } }];
    const log = JSON.parse(sarif([]));
    log.runs[0].invocations = [{ executionSuccessful: true, toolExecutionNotifications }];
    const repo = shop();
    const ended = await repo.json('receive', repo.write('../scan.sarif', JSON.stringify(log)));
    expect([ended.code, ended.status, problems(repo, ended)]).toEqual([1, 'Partially resolved', []]);
    expect(ended.step.text).toMatch(/scan did not finish.*The rules file is invalid.*run the scan again/s);
  });

  test('with no results ends at once, unless its tool did not finish', async () => {
    expect(await received('scan.sarif', sarif([]))).toMatchObject({ code: 0, ids: [] });
    expect(await received('scan.sarif', sarif(null))).toMatchObject({ code: 1, ids: ['I1'] });
  });
});

test('free notes are listed and ruled on by the author, and saved as a report', async () => {
  const repo = shop();
  repo.write('notes.md', 'The total\r\nlooks wrong.\r\n');
  const claims = [claim('F1', 'The total looks wrong.')];
  const author = model(repo, 'author', { is_review: true, claims, ...judged(dismissed('F1')) });
  const result = await repo.json('receive', 'notes.md', '--author', author.spec);
  expect([result.code, result.case, problems(repo, result)]).toEqual([0, 'cart', []]);
});

test('an approved case ends at once, and one that no model reviewed is refused', async () => {
  const repo = shop();
  const critic = model(repo, 'critic', shell('exit 1'), approve());
  await repo.gainsay('review', ...critic.flags);
  expect((await repo.json('receive')).error.code).toBe('not-a-review');
  await repo.gainsay('review', ...critic.flags);
  const result = await repo.json('receive');
  expect([result.code, problems(repo, result)]).toEqual([0, []]);
});

test.each([
  ['empty.md', ' \n', 'is empty'],
  ['image.png', Buffer.from([137, 0, 1]), 'is binary'],
  ['scan.sarif', '{"runs": [', 'not valid JSON'],
  ['old.sarif', '{"version": "1.0.0", "runs": []}', 'not SARIF 2.1.0'],
  ['data.json', '{"name": "shop"}', 'neither SARIF nor'],
  ['answer.md', '## Report Contract\n\n- Report type: `receiving-code-review`\n', 'is a resolution report'],
])('%s is refused with the cause, and nothing is written', async (name, content, cause) => {
  const repo = shop();
  repo.write(name, content);
  expect(await repo.json('receive', name)).toMatchObject({
    code: 2,
    error: { message: expect.stringContaining(cause) },
  });
  expect(reports(repo)).toEqual([]);
});

test('only a round on code can be exported as a report', async () => {
  const repo = shop();
  await repo.gainsay('review', 'README.md', '--case', 'readme', '--reviewer', 'lint');
  expect((await repo.json('export', 'readme', '--format', 'report')).error.code).toBe('not-a-code-review');
});

test('a missing review, and a folder that is no repository, are refused', async () => {
  expect((await shop().json('receive', 'gone.md')).error.code).toBe('file-not-found');
  expect((await shop().json('receive')).error.code).toBe('unknown-case');
  expect((await plainFolder().json('receive')).error.code).toBe('not-a-repository');
});
