import { isDeepStrictEqual } from 'node:util';
import type { HookPlace } from '../../agents/clis/setup.js';
import { type Edit, usersOwn } from './edit.js';
import { type JsonPath, valueAt, withoutValue, withValue } from './json-text.js';
import { isOurServer, type Server } from './launcher.js';

const SERVER = ['mcpServers', 'gainsay'];

/** Of an entry that is there, only the command is brought up to date: the user may have added to the rest. */
export function jsonServer(path: string, what: string, server: Server & Record<string, unknown>): Edit {
  const isThere = (text: string): boolean => {
    const entry = valueAt(text, SERVER);
    if (entry !== undefined && !isOurServer(entry)) throw usersOwn('It has a "gainsay" server of your own.');
    return entry !== undefined;
  };
  return jsonEdit(path, what, `${SERVER.join('.')}: ${JSON.stringify(server)}`, {
    add: (text) =>
      isThere(text)
        ? withCurrent(withCurrent(text, [...SERVER, 'command'], server.command), [...SERVER, 'args'], server.args)
        : withValue(text, SERVER, server),
    remove: (text) => (isThere(text) ? withoutValue(text, SERVER) : text),
  });
}

/** Adds each of `words` that the JSON list at `list` lacks. */
export function jsonWords(path: string, what: string, list: string[], words: string[]): Edit {
  return jsonEdit(path, what, `${list.join('.')}: ${JSON.stringify(words)}`, {
    add: (saved) =>
      words.reduce((text, word) => {
        const items = listAt(text, list);
        return items.includes(word) ? text : withValue(text, [...list, items.length], word);
      }, saved),
    remove: (saved) =>
      words.reduceRight((text, word) => withoutValue(text, [...list, listAt(text, list).indexOf(word)]), saved),
  });
}

/** A command hook, in the form that the agent CLIs share. */
export function jsonHook({ file: path, event, matcher, label }: HookPlace, what: string, command: string): Edit {
  const groups = ['hooks', event];
  const group = { ...(matcher && { matcher }), hooks: [{ type: 'command', command, [label[0]]: label[1] }] };
  const find = (text: string): JsonPath | undefined =>
    (listAt(text, groups) as ({ hooks?: unknown } | null)[]).flatMap((one, at) => {
      const index = Array.isArray(one?.hooks) ? one.hooks.findIndex((hook) => hook?.[label[0]] === label[1]) : -1;
      return index < 0 ? [] : [[...groups, at, 'hooks', index]];
    })[0];
  return jsonEdit(path, what, `${groups.join('.')}: ${JSON.stringify([group])}`, {
    add(text) {
      const ours = find(text);
      if (ours) return withCurrent(text, [...ours, 'command'], command);
      return withValue(text, [...groups, listAt(text, groups).length], group);
    },
    remove(text) {
      const ours = find(text);
      if (!ours) return text;
      // A group that holds only our hook goes with it, or its matcher would be left behind.
      const isAlone = matcher !== undefined && listAt(text, ours.slice(0, -1)).length === 1;
      return withoutValue(text, isAlone ? ours.slice(0, -2) : ours);
    },
  });
}

type TextChanges = Record<'add' | 'remove', (text: string) => string>;

function jsonEdit(path: string, what: string, content: string, { add, remove }: TextChanges): Edit {
  return {
    ...{ path, what, content, mode: 0o600 },
    add: (text) => add(text ?? ''),
    remove(text) {
      const rest = text === null ? null : remove(text);
      return rest !== text && rest?.trim() === '{}' ? null : rest;
    },
  };
}

function withCurrent(text: string, path: JsonPath, value: unknown): string {
  return isDeepStrictEqual(valueAt(text, path), value) ? text : withValue(text, path, value);
}

/** Anything but a list is refused when it is edited. */
function listAt(text: string, path: JsonPath): unknown[] {
  const value = valueAt(text, path);
  return Array.isArray(value) ? value : [];
}
