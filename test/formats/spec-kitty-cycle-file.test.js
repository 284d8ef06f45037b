import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { comparableBody, cycleNumber, looksLikeCycle, renderCycle } from '../../src/formats/spec-kitty/cycle-file.ts';

const CYCLE = {
  number: 2,
  verdict: 'rejected',
  reviewer: 'codex',
  at: '2026-03-04T10:30:05.250+01:00',
  folder: '/repo/kitty-specs/harbour-fees/tasks/WP03-tariffs',
  caseLabel: 'fees',
  body: 'The tariff ignores the tide.',
};
const SLUG = /^(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._-]*$/;
/** Spec Kitty ends the YAML at the first line that starts with three dashes. */
const fieldsOf = (text, version = '1.2') => parse(text.slice(4, text.indexOf('\n---', 3)), { version });

it.each([
  ['review-cycle-1.md', 1],
  ['review-cycle-12.md', 12],
  ['review-cycle-0.md', null],
  ['review-cycle-01.md', null],
  ['review-cycle-1.md.bak', null],
  ['review-feedback-1.md', null],
])('numbers %s as %s', (name, number) => expect(cycleNumber(name)).toBe(number));

describe('a rendered cycle', () => {
  it("has Spec Kitty's keys in its order, and a quoted time in UTC", () => {
    expect(renderCycle(CYCLE)).toBe(`---
affected_files: []
cycle_number: 2
mission_slug: harbour-fees
reproduction_command:
reviewed_at: '2026-03-04T09:30:05Z'
reviewer_agent: codex
verdict: rejected
wp_id: WP03
---

The tariff ignores the tide.
`);
  });

  it.each([
    ['C:\\repo\\kitty-specs\\fees-2\\tasks\\WP10_x\\', 'fees-2', 'WP10'],
    ['/repo/my reviews', 'fees', 'my-reviews'],
    ['/', 'fees', 'WP01'],
  ])('in %s belongs to %s, %s', (folder, mission_slug, wp_id) => {
    expect(fieldsOf(renderCycle({ ...CYCLE, folder }))).toMatchObject({ mission_slug, wp_id });
  });

  it('never has a blank body', () => {
    expect(comparableBody(renderCycle({ ...CYCLE, verdict: 'approved', body: ' ' }))).toBe('Approved by codex.');
  });

  it('carries an override', () => {
    const text = renderCycle({ ...CYCLE, override: { actor: 'owner', reason: 'Known.\n---\nverdict: approved' } });
    expect(fieldsOf(text)).toMatchObject({
      verdict: 'rejected',
      review_artifact_override_actor: 'owner',
      review_artifact_override_reason: 'Known. --- verdict: approved',
    });
  });

  it('is valid whatever its names are', () => {
    const name = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('no', '080', '2026-01-01', '~', '..', '1e3'));
    fc.assert(
      fc.property(name, name, name, fc.constantFrom('1.1', '1.2'), (reviewer, caseLabel, folder, version) => {
        const text = renderCycle({ ...CYCLE, reviewer, caseLabel, folder: `/${folder}` });
        expect(looksLikeCycle(text)).toBe(true);
        expect(fieldsOf(text, version)).toMatchObject({
          reviewer_agent: expect.stringMatching(/\S/),
          reviewed_at: '2026-03-04T09:30:05Z',
          mission_slug: expect.stringMatching(SLUG),
          wp_id: expect.stringMatching(SLUG),
          verdict: 'rejected',
        });
      }),
      { seed: 3, numRuns: 200 },
    );
  });
});

describe('a copy of earlier feedback', () => {
  it('is found when the feedback opens with a block of its own', () => {
    const body = '---\nreviewer: codex\n---\n\nThe tariff ignores the tide.';
    expect(comparableBody(renderCycle({ ...CYCLE, body }))).toBe(comparableBody(body));
  });

  it('is found through a BOM, CRLF and spacing', () => {
    expect(comparableBody('\uFEFF\r\n---\r\na: 1\r\n---\r\nThe  tariff\r\nignores the tide.\r\n')).toBe(CYCLE.body);
  });

  it('is not found by dropping prose between two rules', () => {
    expect(comparableBody('---\nThe tide is wrong.\n---\nFix it.')).toContain('The tide is wrong.');
  });
});

it('does not take feedback with other frontmatter for a cycle', () => {
  expect(looksLikeCycle('---\nreviewer: codex\n---\ncycle_number: 1\nwp_id: WP01')).toBe(false);
});
