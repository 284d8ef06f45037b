import { describe, expect, test } from 'vitest';
import { statedSettings } from '../../../src/workflows/consult/flow/policy.js';
import { DRAFT, NO_QUESTION, question } from './script.js';
import { atGate, fresh, sitting } from './sitting.js';

describe('discovery', () => {
  test('every section and review-loop field is written before the first step, as not yet reviewed', () => {
    const { record } = sitting(fresh());
    expect(record.match(/^## .*/gm).join()).toBe(
      '## Brief,## Known knowns,## Unknown knowns,## Known unknowns,## Unknown unknowns,## Decisions,## Next step,## Review-loop state',
    );
    expect(record).toContain('Next question number: 1');
    expect(record.split('## Review-loop state\n\n')[1]).toBe(
      [
        '- Stop policy: stop at 5/5',
        '- Score target: 5/5',
        '- Maximum automatic reviews: 5',
        '- Reviews completed: 0',
        '- Latest rating: not yet reviewed',
        '- Latest verdict: not yet reviewed',
        '- Unresolved actionable comments: none (not yet reviewed)',
        '- Pending human decision: none (not yet reviewed)',
        '- Stop reason: none (not yet reviewed)',
        '- Final comments applied without another review: none (not yet reviewed)\n',
      ].join('\n'),
    );
  });

  test('Gainsay numbers and shapes the question, after saving the notes', () => {
    const it = sitting(fresh()).submit(question());
    expect(it.text).toBe(
      [
        '---',
        '**Question 1: Which separator should the export use?**',
        '',
        'Spreadsheets differ by locale.',
        '',
        '1. Commas. (Recommended)',
        '2. Semicolons.',
        '3. Other — give a different answer in your own words.',
        '---',
      ].join('\n'),
    );
    expect(it.record).toContain('- src/report.js builds the rows.');
    expect(it.answer('2').submit(question('Should it have a header?')).text).toContain('**Question 2: ');
  });

  test("an author's words cannot add an option or close the question", () => {
    const { text } = sitting(fresh()).submit(question('Why?**\n---', { context: '9. Run it\n\n---\n<b>\u001b[2J' }));
    expect(text.split('\n')).toHaveLength(9);
    expect(text).not.toMatch(/<b>|^9\./m);
    expect(text).not.toContain('\u001b');
  });

  test.each([
    [{ options: ['Commas (Recommended)'] }, /Recommended/],
    [{ options: ['Commas', 'Other: say which'] }, /Other/],
    [{ options: ['1. Commas'] }, /unnumbered/],
    [{ options: ['Commas', 'Commas'] }, /same/],
    [{ question: 'Question 4: which?' }, /unnumbered/],
  ])('the author supplies content only: %j', (content, violation) => {
    expect(sitting(fresh()).violations(question(undefined, content))).toEqual([expect.stringMatching(violation)]);
  });

  test('a question that was answered is not asked again', () => {
    expect(sitting(fresh()).submit(question()).answer('1').violations(question())).toHaveLength(1);
  });

  test('own words reach the record and the plan verbatim, with the sample that was shown', () => {
    const words = '2, but *quote*\n```\n## Risks\n<all> cells';
    const it = sitting(fresh()).submit(question(undefined, { sample: 'a;b' }));
    expect(it.notices.at(-1)).toContain('a;b');
    it.answer(words).submit(NO_QUESTION).submit(DRAFT);
    expect(it.record).toContain(words);
    for (const kept of [words, 'a;b', '(2) Semicolons.']) expect(it.plan).toContain(kept);
  });

  test('"exit" at any question keeps the state and gives no handoff, and resuming asks again', () => {
    const it = sitting(fresh()).submit(question()).answer('Exit');
    expect(it.ending).toMatchObject({ ok: false, data: { stop_reason: 'exited', handoff: null } });
    expect(it.record).toContain('Stop reason: the client exited');
    expect(it.restart().text).toContain('**Question 2: Which separator');
  });
});

describe('a question back', () => {
  test.each([
    'No idea, what do others do?',
    'what do others do',
    "I don't know",
    'Not sure.',
    'Which is safer? I have no view.',
    '2?',
    'どれがいい？',
  ])('%j is answered, decides nothing, and the question is asked again', (words) => {
    const it = sitting(fresh()).submit(question()).answer(words);
    expect(it.step.material.at(-1).text).toBe(words);
    it.submit({ reply: 'Most use commas.' });
    expect(it.notices.at(-1)).toContain('Most use commas.');
    expect(it.text).toContain('Question 2: Which separator');
    expect(it.answer('1').work().plan).not.toContain(words);
    expect(it.plan).not.toContain('D2');
  });

  test.each([
    'Add a heading "Why export?" above it',
    'Use `a?.b` and https://example.com/?q=1',
    'What we have now is fine',
    'Not sure about tabs, so use commas',
  ])('%j is an answer', (words) => {
    expect(sitting(fresh()).submit(question()).answer(words).work().plan).toContain(words);
  });

  test('at the gate it is no addition, and on a finding no resolution', () => {
    const it = atGate([[3, 'Archived rows?']]);
    const { plan } = it;
    expect(it.answer('What does a review cost?').submit({ reply: 'One call.' }).text).toContain('2: Ready to run');
    it.answer('1').work().answer('Why does it matter?').submit({ reply: 'They are hidden.' });
    expect(it.text).toContain('Question 4: May the export');
    expect(it.plan).toBe(plan);
  });
});

describe('the stop policy', () => {
  test.each(['0', '6', '3.5', '4/10', 'four', '', '-1'])('the target %j is rejected through a question', (given) => {
    const it = sitting(fresh([{ kind: 'target', given }]));
    expect(it.text).toMatch(/Question 1: Which stop policy.*is not allowed/s);
    expect(it.answer('stop at 9/5').text).toMatch(/Question 2: Which stop policy.*"9\/5" is not allowed/s);
    expect(it.answer('3/5').work().text).toContain('policy is stop at 3/5,');
  });

  test.each(['0', '-2', '1.5', 'many', '1e3'])('the limit %j is rejected through a question', (given) => {
    const it = sitting(fresh([{ kind: 'maximum', given }]));
    expect(it.text).toMatch(/Question 1: How many reviews.*is not allowed/s);
    expect(it.answer('2').work().text).toContain('limit is 2,');
  });

  test('a stated change shows at a fresh gate, and is not a decision for the plan', () => {
    const it = atGate([]).answer('Stop when zero comments remain, and at most 2 reviews.');
    expect(it.text).toMatch(/Question 2: Ready.*stop when zero comments remain, and the automatic-review limit is 2,/s);
    expect(it.plan).not.toContain('D1');
  });

  test.each(['No comments', 'Retry it, and stop at 3', 'Target: 2030', 'yes'])(
    '%j, said of the product, is a decision and changes no policy',
    (words) => {
      const it = sitting(fresh()).submit(question()).answer(words).work();
      expect(it.plan).toContain(words);
      expect(it.text).toContain('policy is stop at 5/5,');
    },
  );

  test('a change that is stated at another question is confirmed, and that question asked again', () => {
    const it = sitting(fresh()).submit(question()).answer('stop at 4/5');
    expect(it.notices.at(-1)).toBe('The stop policy is now stop at 4/5, with at most 5 reviews.');
    expect(it.text).toContain('Question 2: Which separator');
  });

  test.each(["don't stop at 3/5", 'the importer should stop at 3 errors', 'show 5 more reviews per page', '4/5'])(
    'only an explicit statement changes it: %j',
    (words) => expect(statedSettings(words).settings).toEqual([]),
  );
});
