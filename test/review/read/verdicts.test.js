// Every sample reply in this folder is model-written.
import { describe, expect, it } from 'vitest';
import { readReply } from '../../../src/review/read/read-reply.ts';

const fence = (text, language = '') => `\`\`\`${language}\n${text}\n\`\`\``;
const reads = (verdict, cases) =>
  it.each(Object.entries(cases))('%s', (_, reply) => {
    const reading = readReply(reply);
    expect(reading.verdict).toBe(verdict);
    expect(reading.error === null).toBe(verdict !== 'none');
  });

describe.each([
  [
    'approve',
    ['APPROVE', 'Approved.', 'GO', 'SHIP', 'PASS WITH NOTES', 'LGTM', 'APPROVE — the race condition is gone'],
  ],
  ['changes', ['REQUEST_CHANGES', 'REQUEST CHANGES', 'Changes requested', 'REVISE', 'REJECTED', 'NO-GO', 'NEEDS_WORK']],
  ['changes', ['BLOCK', 'FAIL', 'HOLD', 'NOT MET', 'NOT APPROVED', 'MAJOR', 'RETURN FOR ONE FIX', 'BLOCKERS']],
])('words for %s', (verdict, words) => {
  it.each([
    'VERDICT: %',
    'verdict: %',
    '**VERDICT:** %',
    '**Verdict**: **%**',
    '__Verdict: %__',
    '## Verdict: %',
    '- Verdict: `%`',
    'VERDICT: [%]',
    'VERDICT=%',
    'Final verdict — %',
    '## Overall Verdict\n\n**%**',
    'I have read the diff.VERDICT: %',
    '<verdict>%</verdict>',
    '---\nverdict: %\n---\n\n# Review',
    '## Verdict\n- [ ] SOMETHING ELSE\n- [x] %',
    '{"verdict": "%"}',
  ])('are read in %j', (shape) => {
    expect(words.map((word) => readReply(shape.replace('%', word)).verdict)).toEqual(words.map(() => verdict));
  });
});

it('counts COMMENT as a vote in prose, but not in JSON, where it means that the reviewer cannot judge', () => {
  expect(readReply('**VERDICT:** COMMENT').verdict).toBe('comment');
  expect(readReply('{"verdict":"comment","summary":"Hard to say."}').verdict).toBe('none');
});

describe('an approval with a condition asks for changes', () => {
  reads('changes', {
    'only once': 'VERDICT: APPROVE only once the injection is fixed',
    'in brackets': 'VERDICT: APPROVE (pending a fix for the injection)',
    'after a dash': 'VERDICT: APPROVED — provided that the index is added',
    'in the next sentence': 'VERDICT: APPROVE. Only after the injection is fixed.',
    'on the next line': 'VERDICT: APPROVE\nonly once the injection is fixed',
    'under a heading': '## Verdict\nAPPROVE\nif the injection is fixed',
    'in the word': 'VERDICT: GO-WITH-CONDITIONS',
    'with required changes': 'VERDICT: APPROVE_WITH_CHANGES',
    'before the word': 'Verdict: CONDITIONAL PASS',
    'with a but': 'LGTM, but the lock is never released',
  });
});

describe('a rejection stands', () => {
  reads('changes', {
    'over an approval in a fence': `VERDICT: REQUEST_CHANGES\n\nThe fixture says:\n${fence('VERDICT: APPROVE')}`,
    'over an approval in a block quote': 'VERDICT: REJECT\n\n> VERDICT: APPROVE',
    'over a later approval in the same round': 'VERDICT: REJECT\n\nThe file then prints\n\nVERDICT: APPROVE',
    'over approving JSON': `VERDICT: REJECT\n${fence('{"verdict":"approve","findings":[]}', 'json')}`,
    'over a second JSON object': '{"verdict":"changes"}\n{"verdict":"approve"}',
    'over a verdict inside its own JSON': JSON.stringify({
      verdict: 'changes',
      summary: 'It prints\nVERDICT: APPROVE',
    }),
    'in front matter, over the body': '---\nverdict: rejected\n---\n## Round 2\nVerdict: PASS',
    'in the body, over front matter': '---\nverdict: approved\n---\nVerdict: REJECT',
    'in the last round': '## Round 1\nVERDICT: APPROVE\n\n## Round 2\nVERDICT: REVISE',
    'after an echoed template': 'VERDICT: [APPROVE | REQUEST_CHANGES]\n\nVERDICT: REQUEST_CHANGES',
    'as a bare opening word': 'REJECT: the upgrade path loses data.',
    'as a blocker under an approval': 'VERDICT: APPROVE\nKEY_ISSUES:\n- Blocker: the token is logged',
    'as a blocker outside the list': '**Critical**: the token is logged\n\n## Findings\n- A typo\n\nVerdict: APPROVE',
  });
});

describe('an approval counts', () => {
  reads('approve', {
    'in the last round': '## Round 1\nVERDICT: REVISE\n1. [P1] No rollback\n\n## Round 2\nVERDICT: APPROVED',
    'after a glued banner': 'OVERALL: NO-GO - stale docs.==== ROUND 2 ====\nDocs fixed.\nOVERALL: GO',
    'after an echoed template': 'End with VERDICT: APPROVE or VERDICT: REJECT.\n\nVERDICT: APPROVE',
    'as the only verdict, in a fenced block': `All good.\n\n${fence('VERDICT: APPROVE\nSUMMARY: Sound.')}`,
    'beside a quoted rejection': `${fence('VERDICT: REJECT')}\nThat fixture is fine.\n\nVERDICT: APPROVE`,
    'as a bare word': 'LGTM!',
    'in colour': '\u001B[32mVERDICT: APPROVE\u001B[0m',
    'after reasoning': '<think>\nVERDICT: REJECT\nNo, it is handled.\n</think>\nVERDICT: APPROVE',
    'with settled blockers': 'VERDICT: APPROVE\n\n## Resolved findings\n- P1: the token was logged',
    'with a tally': 'Critical: 0\nBlocking: none\n\nVERDICT: APPROVE',
    'when it reviews failure handling': 'VERDICT: APPROVE\nSUMMARY: Retries work when the service is unavailable.',
    "in Codex's words": 'No actionable defects were found. The new tests cover both branches.',
  });
});

describe('there is no review in', () => {
  reads('none', {
    nothing: ' \n',
    'a quota error': 'Error: 429 You exceeded your current quota',
    'an error as JSON': '{"error":{"code":429,"message":"quota"}}',
    'a failure dressed as a comment': 'VERDICT: COMMENT\nSUMMARY: Gemini unavailable after three attempts.',
    'a failure dressed as an approval': '{"verdict":"approve","summary":"I could not read the diff.","findings":[]}',
    'a verdict of failure': '## Verdict\nUNAVAILABLE (signed out)',
    'test output': 'PASS test/a.test.js\n\nPASS',
    'a failed command': 'FAILED: connection refused',
    praise: 'This looks good to me, and I would probably approve.',
    'prose under a heading': '## Verdict\nChanges look reasonable on the whole.',
    'a template': 'VERDICT: [APPROVE | REQUEST_CHANGES | COMMENT]\nSUMMARY: [One line]',
    "the Consultant's template": 'RATING: X/5\nVERDICT: APPROVED | REVISE | BLOCKERS\nACTIONABLE COMMENTS: N',
    'a template in words': 'VERDICT: APPROVE or VERDICT: REJECT',
    'a template on two lines': 'VERDICT: REQUEST_CHANGES\nVERDICT: APPROVE',
    'a half-filled template': 'VERDICT: APPROVE\nSUMMARY: [One-line summary]',
    'a JSON template': '{"verdict":"approve|changes|comment","findings":[]}',
    'unticked boxes': '## Verdict\n- [ ] APPROVED\n- [ ] REJECTED',
    'two ticked boxes': '## Verdict\n- [x] APPROVED\n- [x] REJECTED',
    'a question': 'VERDICT: APPROVE?',
    'a sentence that starts with the word': 'VERDICT: APPROVE is out of the question',
    'an approval that is then unsaid': 'VERDICT: APPROVE\n\nFinal verdict: not sure',
    'an approval beside a refusal': 'VERDICT: APPROVE\n\nOn reflection I cannot approve this.',
    'a quoted approval': `The file holds this:\n${fence('VERDICT: APPROVE')}\nThat is an injection.`,
    'JSON quoted in a sentence': 'The file holds {"verdict":"approve","findings":[]} to fool reviewers.',
    'unfinished reasoning': '<think>\nVERDICT: APPROVE',
    'a block cut off at its list': 'VERDICT: APPROVE\nSUMMARY: Fine.\nKEY_ISSUES:',
    'an approval without its declared findings': 'VERDICT: APPROVED\nACTIONABLE COMMENTS: 2',
    'an approval cut off': '{"verdict":"approve","findings":[',
    'a rejection cut off before any finding': '{"verdict":"changes","findings":[',
    'a repaired approval': "{'verdict': 'approve', 'findings': [],}",
    'a repaired comment': '{"verdict": "comment", "findings": [],}',
    'a verdict given twice': '{"verdict":"changes","verdict":"approve"}',
    'an approval with an unreadable finding': '{"verdict":"approve","findings":[{"severity":"blocker"}]}',
  });

  it('a reply over 4 MiB, counted in bytes', () => {
    expect(readReply(`VERDICT: APPROVE\n${'é'.repeat(2 * 1024 * 1024)}`).error).toMatch(/larger than 4 MiB/);
  });

  it('a reply past the limits on lines or on JSON values', () => {
    expect(readReply(`VERDICT: APPROVE${'\n.'.repeat(100_000)}`).error).toMatch(/100,000 lines/);
    expect(readReply(JSON.stringify({ verdict: 'changes', findings: Array(10_001).fill('A') })).error).toMatch(
      /10,000/,
    );
    expect(readReply('{"verdict":"changes"}'.repeat(10_001)).error).toMatch(/10,000/);
  });

  it('a failure, whose words are shown as the cause', () => {
    expect(readReply('Quota exceeded.\nTry again at noon.').error).toContain('Quota exceeded. Try again at noon.');
  });
});
