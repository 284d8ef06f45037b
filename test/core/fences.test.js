import { expect, test } from 'vitest';
import { classifyLines } from '../../src/core/fences.ts';

test.each([
  ['a|```js|b|```|c', 'tffft', null],
  ['````|```|b|````|c', 'fffft', null],
  ['1. a|      ~~~|b|      ~~~|c', 'tffft', null],
  ['<!--|```|-->|a', 'ccct', null],
  ['```|<!--|```|a', 'ffft', null],
  ['<details>|```|b|```', 'tfff', null],
  ['``` a ```|b', 'tt', null],
  ['a|```|b|```js', 'tfff', 1],
  ['a|<!-- b|', 'tcc', 1],
])('the lines %s are text, fence or comment as in %s', (text, initials, unclosed) => {
  const found = classifyLines(text.split('|'));
  expect([found.kinds.map(([initial]) => initial).join(''), found.unclosed]).toEqual([initials, unclosed]);
});
