import { describe, expect, test } from 'vitest';
import { appendTo, changeBetween } from '../../../src/workflows/consult/flow/plan.js';
import { namedReferences, pathInReferences, renameReferences } from '../../../src/workflows/consult/flow/references.js';
import { DRAFT, NO_QUESTION, question, revision, screening } from './script.js';
import { fresh, REQUEST, sitting } from './sitting.js';

const drafting = () =>
  sitting(fresh(), () => [3, 'No header'])
    .submit(question())
    .answer('2')
    .submit(NO_QUESTION);

describe('a draft', () => {
  test('has the eight sections, the request and the decisions', () => {
    const { plan } = drafting().submit(DRAFT);
    expect(plan.match(/(?<=^## ).*/gm).join()).toBe(
      'Outcome,Context,Decisions,Approach,Constraints,References,Out of scope,Risks',
    );
    expect(plan).toContain(`\n${REQUEST}\n`);
    expect(plan).toContain('**D1. Which separator should the export use?**\n\nThe client chose: Semicolons.');
    expect(namedReferences(plan)).toEqual(['references/src/report.js']);
  });

  test.each([
    [{ approach: 'Steps.\n\n## Risks\n\nNone.' }, /one section "Risks"/],
    [{ out_of_scope: '```\nunclosed' }, /one section "Risks"/],
    [{ references: [{ path: 'lost.md', why: 'x' }] }, /lost\.md is missing/],
    [{ risks: 'word '.repeat(60_000) }, /over 256 KB/],
  ])('is refused if it breaks a rule (%#)', (change, violation) => {
    expect(drafting().violations({ ...DRAFT, ...change })).toEqual([expect.stringMatching(violation)]);
  });
});

describe('a revision', () => {
  function revising() {
    const it = drafting().submit(DRAFT).answer('1');
    return it.submit(screening(it.comments()));
  }

  test.each([
    [{ old: `${REQUEST}\n`, new: 'Add export\n' }, /must keep.*Add CSV export/],
    [{ old: 'Semicolons.', new: 'Commas.' }, /must keep.*D1/],
    [{ old: '## Constraints', new: '' }, /"Constraints"/],
    [{ old: 'references/src/report.js', new: '/etc/hosts' }, /\/etc\/hosts is missing/],
    [{ old: 'not there', new: '' }, /not in the plan/],
    [{ old: 'rows', new: '' }, /more than once/],
    [{ old: 'End of steps.', new: 'End of steps.' }, /without changing/],
  ])('is refused for %j', (edit, violation) => {
    expect(revising().violations({ ...revision(['F1']), edits: [{ for: ['F1'], ...edit }] })).toEqual([
      expect.stringMatching(violation),
    ]);
  });

  test('must account for every comment', () => {
    expect(revising().violations({ ...revision(['F1']), applied: [] })).toEqual(['List F1 exactly once.']);
  });

  const step = (ids, old, text) => ({ for: ids, old, new: text });
  test.each([
    ['no edit names it', [step([], 'End of steps.', 'Something else.')]],
    ['its edit changes only spacing', [step(['F1'], 'End of steps.', 'End  of\nsteps.')]],
    ['its addition is taken back', [step(['F1'], 'Excel files.', 'Excel files. PDF.'), step([], ' PDF.', '')]],
    ['its removal is taken back', [step(['F1'], 'Excel files.', 'Excel'), step([], 'Excel', 'Excel files.')]],
  ])('cannot report a comment as applied if %s', (_, edits) => {
    expect(revising().violations({ ...revision(['F1']), edits })).toEqual([
      expect.stringMatching(/^F1 cannot be applied/),
    ]);
  });
});

describe('references', () => {
  test.each([
    ['- `references/a b.md`: why, unlike `src/other.js`', ['references/a b.md']],
    ['* [API](docs/api.md#errors) and [site](https://example.com/a.md), [top](#top)', ['docs/api.md']],
    ['- [`docs/api.md`](../docs/api.md "API")', ['../docs/api.md']],
    ['1. src/report.js:12 builds rows', ['src/report.js']],
    ['- **docs/a.md**: why\n\n| File | Why |\n| --- | --- |\n| `b.md` | why |', ['docs/a.md', 'b.md']],
    ['- `src/report.js:12-20`', ['src/report.js']],
    ['- README.md: the install steps\n- NOTES.md  \n- Other', ['README.md', 'NOTES.md']],
    ['See references/übersicht.md, and ./references/b.md.', ['references/übersicht.md', './references/b.md']],
    ['- Node.js streams, and/or RFC 4180\n- https://example.com/references/a.md\n- `Array.from()`', []],
    ['```\n- references/a.md\n```', []],
  ])('%j names %j', (body, names) => {
    expect(
      namedReferences(`## Approach\n\n- \`src/x.js\`\n\n## 6. REFERENCES:\n\n${body}\n\n## Risks\n\n- a/b.md\n`),
    ).toEqual(names);
  });

  test('renaming changes nothing else', () => {
    expect(renameReferences('a.md\n\n## References\n\n- [a.md](a.md#x)\n', (name) => `references/${name}`)).toBe(
      'a.md\n\n## References\n\n- [a.md](references/a.md#x)\n',
    );
  });

  test.each(['references/../consultation.md', '../references/a', '/references/a', 'references/..\\a', 'plan.md'])(
    '%j is outside the references folder',
    (name) => expect(pathInReferences(name)).toBeNull(),
  );
});

test('a decision goes at the end of its section, or into a new one', () => {
  expect(appendTo('## Decisions\n\nA\n\n### Sub\n\nB\n\n## Next\n', 'Decisions', ['C'])).toBe(
    '## Decisions\n\nA\n\n### Sub\n\nB\n\nC\n\n## Next\n',
  );
  expect(appendTo('# Plan\n', 'Decisions', ['C'])).toBe('# Plan\n\n## Decisions\n\nC\n');
});

test('a rewrite too large to compare is said to be so', () => {
  const lines = (mark) => Array.from({ length: 3000 }, (_, at) => `${mark}${at}\n`).join('');
  expect(changeBetween(lines('a'), lines('b')).diff).toMatch(/Too many/);
});
