// The findings here are model-written.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { groupFindings } from '../../../src/review/group/group-findings.ts';

const INJECTION = 'SQL injection: the user name is concatenated into the query';
const REWORDED = 'The query is built from an unescaped user name, which allows SQL injection';
const ROLLBACK = 'The migration has no rollback step';

const pair = (one, other, here = {}, there = {}) =>
  groupFindings([
    { reviewer: 'a', text: one, ...here },
    { reviewer: 'b', text: other, ...there },
  ]);

describe('two reviewers', () => {
  it.each([
    [ROLLBACK, ROLLBACK],
    ['Typo', 'typo'],
    ['Missing check', 'Missing check'],
    [INJECTION, REWORDED],
    [ROLLBACK, 'No way to roll back: a failed migration needs a rollback'],
    ['cacheKey ignores the tenant', 'The cache key leaves out the tenant id'],
    ['数据库迁移没有回滚步骤', '迁移缺少回滚步骤'],
  ])('agree on %j and %j', (one, other) => {
    expect(pair(one, other)).toEqual([[0, 1]]);
  });

  it.each([
    [INJECTION, ROLLBACK],
    ['Missing error handling in the parser', 'Missing tests for the exporter'],
    ['The export has no size limit', 'The export button is mislabelled'],
    ['The plan is missing a rollback step', 'The plan is missing a monitoring step'],
    ['', ''],
  ])('differ on %j and %j', (one, other) => {
    expect(pair(one, other)).toEqual([[0], [1]]);
  });
});

describe('location', () => {
  const at = (path, line) => ({ path, line });

  it('keeps the same words about two files apart', () => {
    expect(pair(INJECTION, INJECTION, at('a.js', 3), at('data.js', 3))).toHaveLength(2);
  });

  it('knows one file by a longer and a shorter path', () => {
    expect(pair(INJECTION, REWORDED, at('/repo/src/a.js', 3), at('./src/a.js', 4))).toHaveLength(1);
  });

  it('does not join two problems on one line', () => {
    expect(pair(INJECTION, ROLLBACK, at('a.js', 3), at('a.js', 3))).toHaveLength(2);
  });

  it('joins a cause and its effect in two files, if they have much in common', () => {
    const cause =
      'flushQueue() ignores the deadline argument that the worker passes, so shutdown waits for every pending upload';
    const effect =
      'The worker passes a deadline, but flushQueue() never reads that argument: shutdown hangs on pending uploads';
    expect(pair(cause, effect, at('queue.js', 9), at('worker.js', 70))).toHaveLength(1);
    expect(pair(cause, cause, at('queue.js', 9), at('worker.js', 70))).toHaveLength(2);
    expect(pair(INJECTION, REWORDED, at('queue.js', 9), at('worker.js', 70))).toHaveLength(2);
  });

  it('settles a weak likeness', () => {
    const texts = [
      'The loop never sleeps between one retry and the next request',
      'A failing server is hammered by each retry, with no backoff per request',
    ];
    expect(pair(...texts, at('a.js', 3), at('a.js', 4))).toHaveLength(1);
    expect(pair(...texts, at('a.js', 3), at('a.js', 400))).toHaveLength(2);
  });
});

it("does not join one reviewer's findings on their likeness alone", () => {
  expect(groupFindings([INJECTION, REWORDED].map((text) => ({ reviewer: 'a', text })))).toEqual([[0], [1]]);
});

it("does not join one reviewer's findings through another reviewer's", () => {
  const findings = [INJECTION, REWORDED, INJECTION].map((text, at) => ({ reviewer: at < 2 ? 'a' : 'b', text }));
  expect(groupFindings(findings)).toEqual([[0, 2], [1]]);
});

it('joins a whole panel that says the same', () => {
  const findings = Array.from({ length: 12 }, (_, reviewer) => ({ reviewer: `r${reviewer}`, text: ROLLBACK }));
  expect(groupFindings(findings)).toEqual([[...findings.keys()]]);
});

it('finds each twin among thousands of findings', () => {
  const count = 1500;
  const findings = ['a', 'b'].flatMap((reviewer) =>
    Array.from({ length: count }, (_, n) => ({ reviewer, text: `Handler h${n} leaks socket s${n} on timeout` })),
  );
  expect(groupFindings(findings)).toEqual(Array.from({ length: count }, (_, n) => [n, n + count]));
});

it('gives every index exactly once, and no group has a reviewer twice', () => {
  const text = fc.oneof(fc.constantFrom(INJECTION, REWORDED, ROLLBACK), fc.string({ unit: 'binary' }));
  const finding = fc.record(
    { reviewer: fc.constantFrom('a', 'b', 'c'), text, path: fc.constantFrom('a.js', 'b.js'), line: fc.nat(50) },
    { requiredKeys: ['reviewer', 'text'] },
  );
  const property = fc.property(fc.array(finding), (findings) => {
    expect(
      groupFindings(findings)
        .flat()
        .sort((a, b) => a - b),
    ).toEqual([...findings.keys()]);
    for (const group of groupFindings(findings)) {
      expect(new Set(group.map((index) => findings[index].reviewer)).size).toBe(group.length);
    }
  });
  fc.assert(property, { seed: 1 });
});
