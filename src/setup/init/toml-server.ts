import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { normalized } from '../../core/text.js';
import { cannotEdit, detectLineEnd, type Edit, usersOwn } from './edit.js';
import { isOurServer, type Server } from './launcher.js';

/*
 * Lines are edited, so that the user's comments and layout stay and the table is written just as `init` showed it. The
 * result is parsed to prove that nothing else changed.
 */

const OUR_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*gainsay\s*[.\]]/;

/** The table `mcp_servers.gainsay`, with `settings` as further lines. */
export function tomlServer(path: string, what: string, server: Server, settings: string[]): Edit {
  const formatLine = (key: keyof Server): string => stringify({ [key]: server[key] }).trim();
  const content = ['[mcp_servers.gainsay]', formatLine('command'), formatLine('args'), ...settings].join('\n');
  const isCurrent = (ours: unknown): boolean =>
    Object.entries(server).every(([key, value]) => isDeepStrictEqual((ours as Record<string, unknown>)?.[key], value));
  return {
    ...{ path, what, content, mode: 0o600 },
    add(saved) {
      const text = saved ?? '';
      const { ours } = read(text);
      if (isCurrent(ours)) return text;
      const table = `${normalized(text) && '\n'}${content}${/[^\n\uFEFF]$/.test(text) ? '' : '\n'}`;
      const edited = ours
        ? withOurLines(text, (line) => line.replace(/^(command|args) *=.*/, (_, key) => formatLine(key)))
        : text + table.replaceAll('\n', detectLineEnd(text));
      return verifyEdit(text, edited, isCurrent);
    },
    remove(text) {
      if (text === null || !read(text).ours) return text;
      // The line end before the table came with it.
      const joined = text.replace(/(?:(?<=\n)\r?\n)(?=\[mcp_servers\.gainsay\])/, '');
      const rest = withOurLines(joined, (line) => (/^\s*(?:#|$)/.test(line) ? line : ''));
      return verifyEdit(text, text.endsWith('\n') ? rest : rest.replace(/\r?\n$/, ''), (ours) => !ours) || null;
    },
  };
}

function read(text: string): { ours: unknown; others: unknown } {
  try {
    const { mcp_servers: servers, ...settings } = parse(normalized(text), { integersAsBigInt: 'asNeeded' });
    const { gainsay: ours, ...others } = (servers ?? {}) as Record<string, unknown>;
    if (ours !== undefined && !isOurServer(ours)) throw usersOwn('It has a "gainsay" server of your own.');
    return { ours, others: [settings, others] };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw cannotEdit(`It is not valid TOML at line ${error.line}. Correct that, and run this again.`);
  }
}

/** Maps each line of our table and of its sub-tables. A line comes with its line end. */
function withOurLines(text: string, map: (line: string) => string): string {
  let isOurs = false;
  const lines = text.split(/(?<=\n|^\uFEFF)/).map((line) => {
    if (/^\s*\[/.test(line)) isOurs = OUR_HEADER.test(line);
    return isOurs ? map(line) : line;
  });
  return lines.join('');
}

function verifyEdit(text: string, edited: string, isRight: (ours: unknown) => boolean): string {
  try {
    const { ours, others } = read(edited);
    if (isRight(ours) && isDeepStrictEqual(others, read(text).others)) return edited;
  } catch {
    // The edit broke the syntax, which has the same cause as a wrong result.
  }
  throw cannotEdit('Its "mcp_servers" is laid out in a way that init cannot edit. Make this change by hand.');
}
