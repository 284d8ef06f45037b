import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { NO_BRIEFING } from '../../src/review/packet/briefing.js';
import { splitIntoParts } from '../../src/review/packet/packet.js';
import { relatedTogether } from '../../src/review/packet/split.js';
import { remembered } from '../support/remembered.js';
import { approve, changes, finding, model, shell } from '../support/reviewers.js';
import { code } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

const NAMES = ['alpha', 'beta', 'gamma', 'delta'];

test('a test stays beside its source, and entry files that share only their name are not grouped', () => {
  const paths = [
    'a/index.js',
    'b/index.js',
    'c/__init__.py',
    'd/__init__.py',
    'src/tax.js',
    'src/z.js',
    'test/tax.test.js',
  ];
  const families = relatedTogether(paths.map((path) => ({ path }))).map((files) => files.map(({ path }) => path));
  expect(families.filter(({ length }) => length > 1)).toEqual([['src/tax.js', 'test/tax.test.js']]);
});

function largeChange(lines = 300) {
  const repo = repository({ 'README.md': 'x\n' });
  repo.git('checkout', '-qb', 'big');
  for (const name of NAMES) repo.write(`src/${name}.js`, code(name, lines));
  return repo;
}

/** The flags for a reviewer that takes only `bytes` at a time. */
function limited(repo, { command }, bytes) {
  return [
    '--config',
    repo.write('../own.yaml', `reviewers: { a: { spec: "${command}", max_bytes: ${bytes} } }\npanel: [a]`),
  ];
}

test('a diff of megabytes reaches a reviewer whole', async () => {
  const repo = largeChange(10_000);
  const a = model(repo, 'a', approve());
  expect(await repo.json('review', ...a.flags)).toMatchObject({ outcome: 'approved', calls: 1 });
  expect(a.calls()[0].match(/^\+export const/gm)).toHaveLength(40_000);
});

describe('a subject beyond a reviewer’s budget', () => {
  test('is split, with related files together and the overview in every part', async () => {
    const repo = largeChange();
    repo.write('test/alpha.test.js', 'testOfAlpha();\n');
    const a = model(repo, 'a', approve());
    const flags = limited(repo, a, 30_000);
    const planned = await repo.json('review', '--dry-run', ...flags);
    expect(await repo.json('review', ...flags)).toMatchObject({ outcome: 'approved', calls: 4 });
    expect(planned).toMatchObject({ calls: 4, estimated_tokens: expect.any(Number) });
    for (const call of a.calls()) {
      expect(Buffer.byteLength(call)).toBeLessThanOrEqual(30_000);
      expect(call).toContain('added: src/gamma.js');
    }
    expect(a.calls().find((call) => call.includes('testOfAlpha'))).toContain('alpha299');
  });

  test('is inconclusive while a part has no review, names it, and then calls only that part', async () => {
    const repo = largeChange();
    const picky = `grep -q gamma7 "$folder/call-$n" && [ ! -e ${repo.base}/mended ] && exit 1; echo "VERDICT: APPROVE"`;
    const flags = limited(repo, model(repo, 'a', shell(picky)), 30_000);
    expect(await repo.json('review', ...flags)).toMatchObject({
      outcome: 'inconclusive',
      reason: 'nobody reviewed all of src/gamma.js',
    });
    repo.write('../mended', '');
    expect(await repo.json('review', ...flags)).toMatchObject({ outcome: 'approved', round: 1, calls: 1 });
  });

  test('keeps a finding that only another part of its file says is fixed', async () => {
    const repo = repository({ 'README.md': 'x\n' });
    repo.write('a.js', `${code('alpha', 600)}drop();\n`);
    const a = model(repo, 'a', changes(finding('It drops the orders', { path: 'a.js' })));
    await repo.json('review', ...a.flags);
    repo.write('b.js', 'b\n');
    const fixed = JSON.stringify(approve({ earlier: [{ id: 'F1', status: 'fixed', why: 'It is not here' }] }));
    a.will(shell(`grep -q '^+drop' "$folder/call-$n" && exit 1; echo '${fixed}'`));
    expect(await repo.json('review', ...limited(repo, a, 30_000))).toMatchObject({
      reason: 'nobody reviewed all of a.js, b.js',
      in_the_way: [{ kind: 'open', finding: 'F1' }, { kind: 'too-few-votes' }],
    });
  });

  test('gives each part of a document its headings, and makes one finding of what two parts raise', async () => {
    const chapters = NAMES.map((name) => `## About ${name}\n\n${code(name, 300)}`);
    const repo = repository({ 'plan.md': `# Plan\n\n${chapters.join('\n')}` });
    const a = model(repo, 'a', changes(finding('No step says how the values are rolled back after a failure')));
    const { calls, findings } = await repo.json('review', 'plan.md', ...limited(repo, a, 30_000));
    expect([calls > 2, findings.length]).toEqual([true, 1]);
    for (const call of a.calls()) expect(call).toContain(NAMES.map((name) => `## About ${name}`).join('\n'));
  });

  test('is refused if what every part repeats leaves no room', async () => {
    const repo = largeChange();
    const a = model(repo, 'a', approve());
    expect((await repo.json('review', '--ref', 'src/beta.js', ...limited(repo, a, 20_000))).error.code).toBe(
      'too-large',
    );
    expect(a.wasCalled()).toBe(false);
  });

  test('loses no character, and no part is over the budget', () => {
    const line = fc.oneof(
      fc.string({ unit: 'grapheme', maxLength: 900, size: 'max' }),
      fc.constantFrom('@@ -1 +9 @@', '# Title', ''),
    );
    const text = fc
      .tuple(fc.constantFrom('', 'diff --git a b\n'), fc.array(line, { maxLength: 12 }))
      .map(([head, lines]) => `${head}${lines.join('\n')}`);
    const whole = (packet) => [...packet.matchAll(/<<<BEGIN (\w+) (\d+)>>>\n([\s\S]*?)<<<END \1>>>/g)];
    fc.assert(
      fc.property(
        fc.array(text, { minLength: 1, maxLength: 4 }),
        fc.integer({ min: 1200, max: 5000 }),
        (texts, budget) => {
          const pieces = texts.map((one, at) => ({ path: `f${at}`, title: String(at), text: one }));
          const parts = splitIntoParts(
            { references: [], overview: 'All of it.', pieces, earlier: [], rulings: [], briefing: NO_BRIEFING },
            budget,
          );
          const got = texts.map(() => '');
          for (const { packet } of parts) {
            expect(Buffer.byteLength(packet)).toBeLessThanOrEqual(budget);
            for (const [, , at, body] of whole(packet)) got[at] += body.replace(/^\[continued, .*\]\n/, '');
          }
          expect(got.map((one) => one.replaceAll('\n', ''))).toEqual(texts.map((one) => one.replaceAll('\n', '')));
        },
      ),
      { seed: 9, numRuns: 150 },
    );
  });
});

describe('a later round on a large change', () => {
  const BUG = finding('beta5 is wrong', { path: 'src/beta.js', quote: "compute(5, 'value of beta')" });

  const afterSmallFix = remembered(async () => {
    const repo = largeChange();
    const a = model(repo, 'a', changes(BUG), approve());
    await repo.gainsay('review', ...a.flags);
    repo.write('src/alpha.js', code('alpha', 300).replace('compute(150,', 'mended(150,'));
    return { repo, a };
  });

  test('sends what changed, its surroundings and the open findings, and says so in the record', async () => {
    const { repo, a } = await afterSmallFix();
    expect(await repo.json('review', ...a.flags)).toMatchObject({
      incremental: true,
      earlier: [{ id: 'F1', state: 'open' }],
    });
    const [first, second] = a.calls();
    for (const part of ['mended(150,', 'alpha149', 'F1 (major): beta5 is wrong', 'beta7 ='])
      expect(second).toContain(part);
    expect(second.length).toBeLessThan(first.length * 0.15);
    await repo.gainsay('respond', 'big', 'F1', '--rebutted', 'Five is right');
    await repo.gainsay('review', ...a.flags);
    expect((await repo.json('gate')).message).toContain('incremental round 3');
  });

  test('sends everything to a reviewer that has not read it', async () => {
    const { repo, a } = await afterSmallFix();
    const b = model(repo, 'b', approve());
    await repo.gainsay('review', ...a.flags, ...b.flags);
    expect([a, b].map((one) => one.calls().at(-1).includes('delta200'))).toEqual([false, true]);
  });

  test('sends everything with --full, even after an incremental round, or by policy', async () => {
    const { repo, a } = await afterSmallFix();
    await repo.gainsay('respond', 'big', 'F1', '--rebutted', 'Five is right');
    await repo.gainsay('review', ...a.flags);
    const policy = ['--config', repo.write('../own.yaml', 'policy: { full_rounds: true }')];
    expect((await repo.json('gate', ...policy)).state).toBe('insufficient');
    expect((await repo.json('review', '--dry-run', ...policy, ...a.flags)).packets[0].text).toContain('delta200');
    expect(await repo.json('review', '--full', ...a.flags)).toMatchObject({ round: 3, incremental: false });
    expect((await repo.json('gate', ...policy)).open).toBe(true);
  });

  test('sends a lock file that alone has changed, and still lists what was left out of the whole', async () => {
    const repo = largeChange();
    repo.write('yarn.lock', 'one\n');
    repo.write('wide.txt', Buffer.from('text', 'utf16le'));
    const a = model(repo, 'a', approve());
    await repo.gainsay('review', ...a.flags);
    repo.write('yarn.lock', 'resolved "https://elsewhere.example/x.tgz"\n');
    expect(await repo.json('review', ...a.flags)).toMatchObject({
      incremental: true,
      left_out: [{ path: 'wide.txt', needs_review: true }],
    });
    expect(a.calls()[1]).toContain('+resolved "https://elsewhere.example');
  });

  test('sends the whole of a file that was left out before', async () => {
    const repo = largeChange();
    repo.write('src/made.js', `// @generated\n${code('made', 20_000)}`);
    const a = model(repo, 'a', approve());
    await repo.gainsay('review', ...a.flags);
    repo.write('src/made.js', code('made', 50));
    expect((await repo.json('review', ...a.flags)).incremental).toBe(true);
    expect(a.calls()[1]).toContain('made49');
  });
});
