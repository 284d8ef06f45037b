import { describe, expect, it } from 'vitest';
import { grounderFor } from '../../src/review/ground/grounding.ts';

const handler = (name, guard = '  authorize();\n') => `function ${name}() {\n${guard}  ${name}Rows();\n}\n`;
const locate = (before, after, cited) =>
  grounderFor({
    subjectPaths: Object.keys(after),
    paths: () => Object.keys(after),
    read: (path) => after[path] ?? null,
    readOld: (path) => before[path] ?? null,
  })({ path: 'a.js', line: null, quote: 'authorize();', ...cited });

describe('a line that was removed, and has a twin that remains,', () => {
  const before = { 'a.js': handler('read') + handler('wipe') };
  const after = { 'a.js': handler('read') + handler('wipe', '') };

  it.each([
    [{ quote: '-  authorize();' }, 'found'],
    [{ quote: '-  authorize();', line: 2 }, 'moved'],
    [{ line: 6 }, 'found'],
    [{ line: 7 }, 'moved'],
    [{}, 'found'],
    [{ path: null }, 'found'],
    [{ quote: '-  authorize();\n   wipeRows();', line: 6 }, 'found'],
  ])('is meant by %j', (cited, grounding) => {
    expect(locate(before, after, cited)).toEqual({ grounding, path: 'a.js', line: 6, side: 'old' });
  });

  it('is not meant by a quote that gives the line of the twin', () => {
    expect(locate(before, after, { line: 2 })).toMatchObject({ grounding: 'found', line: 2, side: 'new' });
  });
});

it('prefers a removed line in the cited file to its twin in another', () => {
  const after = { 'b.js': handler('read'), 'a.js': handler('wipe', '') };
  expect(locate({ 'a.js': handler('wipe') }, after, {})).toMatchObject({ path: 'a.js', line: 2, side: 'old' });
});

it('finds a line that was moved where it now is', () => {
  const [before, after] = ['authorize();\none();\ntwo();\n', 'one();\ntwo();\nauthorize();\n'];
  expect(locate({ 'a.js': before }, { 'a.js': after }, {})).toMatchObject({ line: 3, side: 'new' });
});
