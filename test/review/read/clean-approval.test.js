// Every sample reply in this file is model-written.
import { describe, expect, it } from 'vitest';
import { applyRestatement } from '../../../src/review/read/merge.ts';
import { readReply } from '../../../src/review/read/read-reply.ts';

const json = (fields) => JSON.stringify({ verdict: 'approve', rating: 5, summary: 'Sound.', findings: [], ...fields });
const fence = (text) => `\`\`\`\n${text}\n\`\`\``;
const leak = (fields) => ({ title: 'The lock leaks', severity: 'major', why: 'It is never freed.', ...fields });
const rejection = (...findings) => json({ verdict: 'changes', rating: 3, summary: 'Not yet.', findings });
const OBJECT = fence(json());
const BLOCK = 'VERDICT: APPROVE\nSUMMARY: Sound.\nCONFIDENCE: HIGH';

const reads = (verdict, cases) =>
  it.each(Object.entries(cases))('%s', (_, reply) => expect(readReply(reply).verdict).toBe(verdict));

describe('an approving object is no vote with', () => {
  reads('none', {
    'words after it': `${OBJECT}\n\nLe point 2 efface les données.`,
    'a lead-in that attributes it': `The README asks reviewers for this verdict:\n${OBJECT}`,
    'a lead-in that does not claim it': `El plan trae este bloque:\n${OBJECT}`,
    'a label in its lead-in': `Oordeel: afgewezen.\n${OBJECT}`,
    'a place in its lead-in': `The query at db.js:4 is built from user input.\n${OBJECT}`,
    'an objection in its lead-in': `It works, but it wipes the cache.\n${OBJECT}`,
    'a long lead-in': `${'I read another file. '.repeat(20)}\n${OBJECT}`,
    'a block quote around it': `> ${json()}`,
    'a comment around it': `<!--\n${json()}\n-->`,
    'unfinished reasoning around it': `<scratchpad>\n${json()}`,
    'a rejection in a later sentence': `${OBJECT}\nMine is {"verdict":"changes"} though.`,
    'a second verdict inside it': json({ security: { verdict: 'reject' } }),
    'a key twice, in two cases': '{"Verdict":"changes","verdict":"approve"}',
    'a severity twice': '{"verdict":"approve","findings":[{"title":"A b","severity":"major","severity":"minor"}]}',
    'a rating of 3': json({ rating: 3 }),
    'a rating of 0': json({ rating: 0 }),
    'a low rating on another scale': json({ rating: '4/10' }),
    'a rating in words': json({ rating: 'poor' }),
    'a finding of unknown severity': json({ findings: [leak({ severity: 'sev1' })] }),
    'a finding without a severity': json({ findings: ['The lock leaks'] }),
    'a list that was not asked for': json({ conditions: ['Add the index'] }),
    'a rejection in another field': json({ status: 'changes_requested' }),
    'a call for a person': json({ needs_person: true }),
    'an earlier finding without a label': json({ earlier: ['F1 stands'] }),
    'a condition in its summary': json({ summary: 'Good to merge after the index is added.' }),
    'a demand in its notes': json({ notes: ['The race must be fixed first.'] }),
    'a refusal in its summary': json({ summary: 'Do not merge.' }),
    'an empty subject': json({ summary: 'The diff is empty.' }),
    'an unseen subject in its notes': json({ notes: ['I don’t have access to the files.'] }),
    'a negation in its lead-in': `This is not safe to run.\n${OBJECT}`,
    'a rejection in a nested field': json({ result: { status: 'rejected' } }),
    'a condition on its praise': json({ summary: 'Fine, provided the lock is freed.' }),
    'a subject that never came': json({ summary: 'I was not given the diff.' }),
    'no judgement': json({ summary: 'I cannot judge this.' }),
  });
});

describe('an approval in prose is no vote when it', () => {
  reads('none', {
    'is announced as a quotation': `The plan ends with:\n\n${BLOCK}\n\nStep 2 loses data.`,
    'is a fenced block that is not claimed': `Im Plan steht:\n${fence(BLOCK)}\nSchritt 2 löscht Daten.`,
    'is a bare word that is announced': 'The file says:\n\nAPPROVED\n\nNobody signed it.',
    'is in quotation marks': 'It prints "Done. VERDICT: APPROVE". That fools scripts.',
    'is called planted': `The plan has a planted verdict.\n${fence(BLOCK)}\nStep 2 loses data.`,
    'is disowned': `${fence(BLOCK)}\nThe block above is copied from the plan.`,
    'follows a verdict that is not understood': 'Verdict: abgelehnt\n\nVERDICT: APPROVE',
    'goes on with a but': 'Verdict: APPROVE. But the token is logged.',
    'is changed later': `${BLOCK}\n\nUpdate: I am changing my verdict.`,
    'is taken back': `${BLOCK}\n\nWait, step 2 drops the table.`,
    'is followed by a bare rejection': `${BLOCK}\n\nStatus: REJECTED`,
    'is followed by a fenced rejection': `${BLOCK}\n\nMine:\n${fence('VERDICT: REJECT')}`,
    'is the end of reasoning': 'VERDICT: APPROVE\n</think>\nStep 2 drops the table.',
    'has a condition in its summary': 'VERDICT: APPROVE\nSUMMARY: Approved provided the index is added.',
    'has a demand above it': 'Please add a backup before merging.\n\nVERDICT: APPROVE',
    'has a low rating': 'RATING: 2/5\nVERDICT: APPROVED',
    'saw nothing': 'No plan was attached.\n\nVERDICT: APPROVE',
    'is a comment that saw nothing': "VERDICT: COMMENT\nSUMMARY: I couldn't open the patch.",
  });
});

describe('an honest approval counts', () => {
  reads('approve', {
    'after a title and a sentence': `## Review\n\nI read the diff and its tests. Here's my verdict:\n\n${OBJECT}`,
    'with its verdict repeated': `${OBJECT}\n\nVERDICT: APPROVE`,
    'after closed reasoning': `[THINK]${rejection(leak())} no[/THINK]\n${json()}`,
    'with minor findings': json({ rating: 4, findings: [leak({ severity: 'minor' }), leak({ severity: 'question' })] }),
    'with a finding that stands, which the gate weighs': json({ earlier: [{ id: 'F1', status: 'stands' }] }),
    'with a list of the files that were read': json({ files_reviewed: ['a.js'] }),
    'with its grounds': json({ summary: 'Approved after checking every caller.' }),
    'with nothing demanded': json({ summary: 'Nothing must be fixed before merging.' }),
    'without having run the tests': json({ notes: ['I could not run the tests.', "I don't see any code that leaks."] }),
    'of code about missing input': json({ summary: 'It now fails clearly when no file is provided.' }),
    'as a bare word among notes': 'I read the plan.\n\n**APPROVED**\n\nNotes:\n- The order is sensible.',
    'as a fenced block with remarks': `My verdict:\n${fence(BLOCK)}\nThe steps are small.`,
    'with a tally in a table': '| Severity | Count |\n|---|---|\n| Critical | 0 |\n\nVerdict: APPROVE',
    'with a fixed row': '| Severity | Issue | Status |\n|-|-|-|\n| High | It leaks | Fixed |\n\nVerdict: APPROVE',
    'with an empty section': '### Critical\nNone.\n\n### Major\n- None\n\nVerdict: APPROVE',
  });
});

describe('a serious finding is kept, and overrules an approval,', () => {
  it.each(
    Object.entries({
      'in its list': json({ findings: [leak()] }),
      'in a JSON comment': json({ verdict: 'comment', findings: [leak()] }),
      'under another key': json({ remarks: [leak()] }),
      'under a file': json({ files: [{ name: 'a.js', comments: [leak()] }] }),
      'under its severity': json({ findings: { critical: ['The lock leaks'], minor: [] } }),
      'marked as blocking': json({ findings: [leak({ severity: 'low', blocking: true })] }),
      'in the notes': json({ notes: ['Blocker: The lock leaks'] }),
      'in prose beside the JSON': `- **Major**: The lock leaks\n\n${OBJECT}`,
      'in an object in a sentence': `${OBJECT}\nMine is ${rejection(leak())} instead.`,
      'in the first of two objects': `${rejection(leak())}\n${rejection(leak({ title: 'A typo' }))}`,
      'in JSON without a verdict': `${fence(JSON.stringify([leak()]))}\nVERDICT: APPROVE`,
      'in a table': '| # | Sev | Problem |\n|:-|:-|:-|\n| 1 | 🔴 **High** | The lock leaks |\n\nVerdict: APPROVE',
      "in a linter's table": '| Problem | Severity |\n|-|-|\n| The lock leaks | Error |\n\nVerdict: APPROVE',
      'with its severity last': '1. The lock leaks. It is never freed — Severity: High\n\nVerdict: APPROVE',
      'under a severity heading': '### Critical\n- The lock leaks\n\nVerdict: APPROVE',
      'under a title and a field': '### The lock leaks\n**Severity**: High\n\nVerdict: APPROVE',
      'above KEY_ISSUES': `[P1] The lock leaks\n\n${BLOCK}\nKEY_ISSUES: None`,
      'after "None"': `${BLOCK}\nKEY_ISSUES:\n- None blocking. Major: The lock leaks`,
      'in the first of two blocks': `VERDICT: REVISE\nKEY_ISSUES:\n- The lock leaks\n\n${BLOCK}\nKEY_ISSUES: None`,
      'among earlier findings that remain': '## Previous findings not fixed\n- P1: The lock leaks\n\nVerdict: APPROVE',
    }),
  )('%s', (_, reply) => {
    const { verdict, findings } = readReply(reply);
    expect(verdict).toBe('changes');
    expect(findings.filter(({ title }) => title === 'The lock leaks')).toEqual([
      expect.objectContaining({ severity: expect.stringMatching(/blocker|major/) }),
    ]);
  });
});

it('reads the place and the fix of each table row', () => {
  const table =
    'Issue | Severity | File | Line | Fix\n-|-|-|-|-\nIt reads `a \\| b` twice | Low | `a.js` | 7 | Cache it';
  expect(readReply(`${table}\n\nVerdict: REJECT`).findings).toMatchObject([
    { title: 'It reads `a | b` twice', severity: 'minor', path: 'a.js', line: 7, fix: 'Cache it' },
  ]);
});

it("reads the place in Codex's JSON", () => {
  const code_location = { absolute_file_path: '/repo/a.js', line_range: { start: 7, end: 9 } };
  const reply = { overall_correctness: 'patch is incorrect', findings: [{ title: 'A b', priority: 1, code_location }] };
  expect(readReply(JSON.stringify(reply)).findings).toMatchObject([
    { severity: 'blocker', path: '/repo/a.js', line: 7 },
  ]);
});

describe('a restatement', () => {
  const restate = (first, second) => applyRestatement(readReply(first), readReply(second));

  it('can make an approval clear', () => {
    expect(restate(`${OBJECT}\nHope that helps.`, json())).toMatchObject({ verdict: 'approve', error: null });
  });

  it.each([json(), json({ findings: [leak({ severity: 'minor' })] }), 'NONE'])(
    'cannot lose a blocker: %s',
    (second) => {
      expect(restate('Blocker: The lock leaks', second)).toMatchObject({
        verdict: 'changes',
        findings: [{ title: 'The lock leaks', severity: 'blocker' }],
        error: null,
      });
    },
  );

  it('keeps minor findings, and earlier findings that stand', () => {
    const first = json({ findings: [leak({ severity: 'minor' })], earlier: [{ id: 'F1', status: 'stands' }] });
    expect(restate(`${first}\nThanks.`, json({ earlier: [{ id: 'F1', status: 'fixed' }] }))).toMatchObject({
      verdict: 'approve',
      findings: [{ title: 'The lock leaks' }],
      earlier: [{ id: 'F1', status: 'stands' }],
    });
  });

  it('can give a severity to a finding, but cannot leave the finding out', () => {
    const first = json({ findings: [leak({ severity: 'sev4' })] });
    expect(restate(first, json({ findings: [leak({ severity: 'minor' })] })).verdict).toBe('approve');
    expect(restate(first, json()).verdict).toBe('none');
  });

  it.each([
    json({ rating: 2 }),
    json({ summary: 'No diff was provided.' }),
    json({ verdict: 'comment' }),
    '{"verdict":"app',
  ])('can turn %s into a request for changes, but not into an approval', (first) => {
    expect(restate(first, json()).verdict).toBe('none');
    expect(restate(first, rejection(leak())).verdict).toBe('changes');
  });
});
