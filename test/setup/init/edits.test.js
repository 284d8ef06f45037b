import fc from 'fast-check';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseJsonWithComments } from '../../../src/agents/clis/files.ts';
import { wholeFile } from '../../../src/setup/init/edit.ts';
import { jsonHook, jsonServer, jsonWords } from '../../../src/setup/init/json-edits.ts';
import { tomlServer } from '../../../src/setup/init/toml-server.ts';

const PLACE = { file: 'x.json', event: 'Stop', label: ['name', 'gainsay'] };
const SERVER = { command: 'gainsay', args: ['mcp'] };
const MOVED = { command: '/opt/node', args: ['/opt/it\'s "$&" here/cli.js', 'mcp'] };
const json = (text) => parseJsonWithComments(text.replace(/^\uFEFF/, ''));
const toml = (text) => JSON.parse(JSON.stringify(parseToml(text.replace(/^\uFEFF/, ''))));

describe('JSON settings', () => {
  const server = jsonServer('x.json', '', SERVER);
  const words = jsonWords('x.json', '', ['permissions', 'allow'], ['one', 'two']);
  const hook = jsonHook(PLACE, 'the stop hook', 'gainsay hook stop');
  const edits = [server, words, hook];
  const add = (text) => edits.reduce((rest, edit) => edit.add(rest), text);
  const remove = (text) => edits.reduceRight((rest, edit) => edit.remove(rest), text);

  const gap = fc.constantFrom('', ' ', '\n', '\n\t', '\r\n  ', ' // a, "b" }\n', '\n/* c,\n ] */', '/* // */ ', '\n\n');
  const list = (open, close, items) =>
    fc
      .tuple(fc.tuple(...items.map((item) => fc.tuple(gap, item, gap))), fc.option(gap))
      .map(
        ([parts, end]) =>
          `${open}${parts.map((part) => part.join('')).join(',')}${end === null ? '' : `,${end}`}${close}`,
      );
  const object = (entries) =>
    list(
      '{',
      '}',
      Object.entries(entries).map(([key, value]) => value.map((text) => `"${key}": ${text}`)),
    );
  const leaf = fc.constantFrom('"https://example.com/a,b"', '12345678901234567890', '[ ]', '{}', '"é\\"}"');
  const members = {
    mcpServers: object({ other: leaf }),
    permissions: fc.oneof(object({ deny: leaf }), object({ allow: list('[', ']', [leaf, leaf]) })),
    hooks: fc.oneof(object({ Start: leaf }), object({ Stop: list('[', ']', [leaf]) })),
  };
  const settings = fc
    .subarray(Object.keys(members))
    .chain((keys) =>
      fc.tuple(
        fc.constantFrom('', '\uFEFF'),
        gap,
        object({ model: leaf, ...Object.fromEntries(keys.map((key) => [key, members[key]])) }),
        gap,
      ),
    )
    .map((parts) => parts.join(''));

  test('however they are laid out: ours is added once, theirs means the same, and undoing restores every byte', () => {
    const holds = (text) => {
      const [before, edited] = [json(text), add(text)];
      expect(json(edited)).toEqual({
        ...before,
        mcpServers: { ...before.mcpServers, gainsay: SERVER },
        permissions: { ...before.permissions, allow: [...(before.permissions?.allow ?? []), 'one', 'two'] },
        hooks: {
          ...before.hooks,
          Stop: [...(before.hooks?.Stop ?? []), { hooks: [expect.objectContaining({ name: 'gainsay' })] }],
        },
      });
      expect(add(edited)).toBe(edited);
      expect(remove(edited)).toBe(text);
    };
    fc.assert(fc.property(settings, holds), { seed: 7, numRuns: 500 });
  });

  test('ours follows their indentation and line ends, and a comment stays on its line', () => {
    expect(jsonWords('', '', ['allow'], ['one']).add('{\r\n\t"a": 1 // why\r\n}\r\n')).toBe(
      '{\r\n\t"a": 1, // why\r\n\t"allow": [\r\n\t\t"one"\r\n\t]\r\n}\r\n',
    );
  });

  test.each([null, '', '\n', '\uFEFF', '{}', '// nothing yet'])('%j is as good as no settings', (text) => {
    expect(json(add(text))).toEqual(json(add(null)));
  });

  test('a file that held only ours is removed, and one with a comment is not', () => {
    expect(remove(add(null))).toBeNull();
    expect(remove(add('// mine\n'))).toBe('// mine\n{}\n');
    expect(remove('{}')).toBe('{}');
  });

  test('what the user added around ours stays', () => {
    const text =
      '{"permissions":{"allow":["one", // mine\n"x", // too\n"two"]},"hooks":{"Stop":[{"hooks":[{"name":"gainsay"},{"name":"y"}]}]}}';
    expect(remove(text)).toBe(
      '{"permissions":{"allow":[ // mine\n"x" // too\n]},"hooks":{"Stop":[{"hooks":[{"name":"y"}]}]}}',
    );
  });

  test('a command that has moved is brought up to date, and the rest of the entry stays', () => {
    const text = JSON.stringify({ mcpServers: { gainsay: { ...MOVED, timeout: 5 } } });
    expect(json(server.add(text))).toEqual({ mcpServers: { gainsay: { ...SERVER, timeout: 5 } } });
    const moved = jsonHook(PLACE, 'the stop hook', 'elsewhere').add(hook.add(null));
    expect(json(moved).hooks.Stop).toEqual([{ hooks: [{ type: 'command', command: 'elsewhere', name: 'gainsay' }] }]);
  });

  test('of two equal keys, the one that counts is edited', () => {
    expect(json(server.add('{"mcpServers":{"a":1},"mcpServers":{"b":2}}')).mcpServers).toEqual({
      b: 2,
      gainsay: SERVER,
    });
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', /not valid JSON at line 3/],
    ['[]', /top level is not an object/],
    ['{"mcpServers": null}', /"mcpServers" is not an object/],
    ['{"permissions": {"allow": "all"}}', /"permissions.allow" is not a list/],
    ['{"mcpServers": {"gainsay": {"command": "npx", "args": ["gainsay", "mcp"]}}}', /of your own/],
  ])('%j is refused', (text, reason) => {
    expect(() => add(text)).toThrow(reason);
    expect(() => remove(text)).toThrow(reason);
  });
});

describe("Codex's config.toml", () => {
  const edit = tomlServer('', '', SERVER, ['tools.review.approval_mode = "approve"']);
  const OURS = { ...SERVER, tools: { review: { approval_mode: 'approve' } } };

  test.each([
    '# mine\nmodel = "m"  # why\n',
    'model = "m"',
    '\uFEFFmodel = "m"\r\n\r\n\r\n',
    '\uFEFF',
    '\n',
    '[mcp_servers.gainsay-old]\ncommand = "x"\n# the end',
    'mcp_servers.other.command = "x"\nsince = 2020-01-02\n',
    '[mcp_servers]\nother = { command = "x" }\n',
  ])('ours is added once to %j, and undoing restores every byte', (text) => {
    const edited = edit.add(text);
    expect(edited.startsWith(text)).toBe(true);
    expect(toml(edited).mcp_servers.gainsay).toEqual(OURS);
    expect(/(?<!\r)\n/.test(edited)).toBe(!text.includes('\r'));
    expect(edit.add(edited)).toBe(edited);
    expect(edit.remove(edited)).toBe(text);
  });

  test('a file that held only ours is removed', () => {
    expect(edit.remove(edit.add(null))).toBeNull();
  });

  test('tables and comments that were added later stay, but for sub-tables of ours', () => {
    const later = '\n# trusted\n[projects."/a"]\ntrust_level = "trusted"\n';
    const text = `${edit.add('a = 1\n')}${later}[mcp_servers.gainsay.env]\nA = "b"\n`;
    expect(edit.remove(text)).toBe(`a = 1\n${later}`);
  });

  test('a list of ours that a formatter has spread over lines is still removed', () => {
    expect(edit.remove(edit.add('a = 1\n').replace('[ "mcp" ]', '[\n  "mcp",\n]'))).toBe('a = 1\n');
  });

  test('a command that has moved is brought up to date', () => {
    const moved = tomlServer('', '', MOVED, []).add(edit.add('command = "theirs"\r\n'));
    expect(toml(moved)).toEqual({ command: 'theirs', mcp_servers: { gainsay: { ...OURS, ...MOVED } } });
  });

  test.each([
    ['a = 1\nb = \n', /not valid TOML at line 2/],
    ['mcp_servers = { other = { command = "x" } }\n', /by hand/],
    ['[mcp_servers.gainsay]\ncommand = "npx"\n', /of your own/],
  ])('%j is refused', (text, reason) => {
    expect(() => edit.add(text)).toThrow(reason);
  });

  test('text that only looks like our table is never cut out of a string', () => {
    expect(() => edit.remove(edit.add('notes = """\n[mcp_servers.gainsay]\nx\n"""\n'))).toThrow(/by hand/);
  });
});

describe('a file that is all ours', () => {
  const [older, newer] = ['Old words.', 'New words.'].map((text) => wholeFile('SKILL.md', '', text));

  test('is replaced by a later version, and removed, whatever its line ends', () => {
    const saved = `\uFEFF${older.add(null).replaceAll('\n', '\r\n')}`;
    expect(older.add(saved)).toBe(saved);
    expect(newer.add(saved)).toBe(newer.add(null));
    expect(newer.remove(saved)).toBeNull();
  });

  test.each([older.add(null).replace('Old', 'My'), `${older.add(null)}More.\n`, 'Mine.'])(
    'is theirs once edited',
    (text) => {
      expect(() => newer.add(text)).toThrow(/edited/);
      expect(() => newer.remove(text)).toThrow(/edited/);
    },
  );
});
