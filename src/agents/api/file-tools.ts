import { setImmediate } from 'node:timers/promises';
import { jsonSchema, type ToolSet } from 'ai';
import * as z from 'zod';
import { errorMessage, tryOr } from '../../core/errors.js';
import { counted, shortened } from '../../core/text.js';
import type { Access, Environment } from '../agent.js';
import { KIB } from '../backend.js';
import { openProjectFiles, type ProjectFiles } from './project-files.js';

interface Limits {
  maxBytes: number;
  stop: AbortSignal;
}

export interface FileTools {
  definitions: ToolSet;
  /** The result for the model. A mistake of the model's is a result too, so that it can try again. */
  run(name: string, input: unknown, limits: Limits): Promise<string>;
}

interface FileTool {
  description: string;
  schema: z.ZodType;
  run(files: ProjectFiles, input: unknown, limits: Limits): string | Promise<string>;
}

const MAX_RESULT_BYTES = 48 * KIB;
const MAX_LINE_LENGTH = 1000;
const MAX_LISTED_FILES = 300;
const MAX_MATCHES = 100;

const path = z.string().describe('From the root of the project');
const scope = z.string().default('.').describe('A folder or a file. "." is the whole project');

function defineTool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  run: (files: ProjectFiles, input: z.infer<z.ZodObject<Shape>>, limits: Limits) => string | Promise<string>,
): FileTool {
  const schema = z.object(shape);
  return { description, schema, run: (files, input, limits) => run(files, schema.parse(input), limits) };
}

const READ_TOOLS: Record<string, FileTool> = {
  list_files: defineTool('Lists the files under a folder.', { path: scope }, (files, input, { maxBytes }) => {
    const paths = files.list(input.path);
    const lines = paths.length > MAX_LISTED_FILES ? summarizeFolders(paths) : paths;
    return (
      fitLines(lines, maxBytes, () => 'There are more. List a folder inside this one.') || 'There is no such file.'
    );
  }),
  read_file: defineTool(
    'Reads a text file. Each line starts with its number and a tab, which are not part of the file.',
    { path, from_line: z.coerce.number().default(1).describe('The first line to read, from 1') },
    (files, input, { maxBytes }) => {
      const skipped = Math.max(Math.floor(input.from_line) - 1, 0);
      const lines = splitLines(files.read(input.path) ?? '').slice(skipped);
      const numbered = lines.map((line, index) => `${skipped + index + 1}\t${shortened(line, MAX_LINE_LENGTH)}`);
      const more = (shown: number): string => `There is more. Read on with from_line ${skipped + shown + 1}.`;
      return fitLines(numbered, maxBytes, more) || 'There are no lines here.';
    },
  ),
  search_files: defineTool(
    'Finds the lines that hold some text, in any letter case. The text is literal, not a regular expression.',
    { text: z.string().min(1), path: scope },
    async (files, input, { maxBytes, stop }) => {
      const matches = await search(files, input.path, input.text, stop);
      const more = 'There are more. Search a smaller folder, or for longer text.';
      const lines = matches.length > MAX_MATCHES ? [...matches.slice(0, MAX_MATCHES), more] : matches;
      return fitLines(lines, maxBytes, () => more) || 'No line holds that text.';
    },
  ),
};

const WRITE_TOOLS: Record<string, FileTool> = {
  edit_file: defineTool(
    'Replaces a passage that occurs exactly once in a file.',
    { path, old_text: z.string().min(1), new_text: z.string() },
    (files, input) => {
      files.change(input.path, (text) => {
        if (text === null) throw new Error(`${input.path} does not exist.`);
        const old = text.includes(input.old_text) ? input.old_text : withLineEnds(input.old_text, text);
        const pieces = text.split(old);
        if (pieces.length === 2) return pieces.join(withLineEnds(input.new_text, text));
        throw new Error(`old_text occurs ${counted(pieces.length - 1, 'time')} in ${input.path}, and must occur once.`);
      });
      return 'Edited.';
    },
  ),
  write_file: defineTool('Creates a file, or replaces all of its text.', { path, text: z.string() }, (files, input) => {
    files.change(
      input.path,
      (old) => (old?.startsWith('\uFEFF') ? '\uFEFF' : '') + withLineEnds(input.text, old ?? ''),
    );
    return 'Written.';
  }),
  delete_file: defineTool('Deletes a file.', { path }, (files, input) => {
    files.change(input.path, (text) => {
      if (text === null) throw new Error(`${input.path} does not exist.`);
      return null;
    });
    return 'Deleted.';
  }),
};

export function createFileTools(access: Exclude<Access, { kind: 'none' }>, env: Environment): FileTools {
  const files = openProjectFiles(access, env);
  const tools = new Map(Object.entries({ ...READ_TOOLS, ...(access.kind === 'write' && WRITE_TOOLS) }));
  const definitions = [...tools].map(([name, { description, schema }]) => {
    // Every field is asked for, as strict providers require. One that is left out gets its default.
    const described = JSON.stringify(z.toJSONSchema(schema), (key, value) =>
      ['$schema', 'default', 'minLength'].includes(key) ? undefined : value,
    );
    return [name, { description, inputSchema: jsonSchema(JSON.parse(described)) }];
  });
  return {
    definitions: Object.fromEntries(definitions),
    async run(name, input, { maxBytes, stop }) {
      const tool = tools.get(name);
      if (!tool) return `Error: there is no such tool. Use ${[...tools.keys()].join(', ')}.`;
      try {
        stop.throwIfAborted();
        return await tool.run(files, input, { maxBytes: Math.min(maxBytes, MAX_RESULT_BYTES), stop });
      } catch (error) {
        // The system's own messages hold absolute paths.
        const { syscall, code } = error as NodeJS.ErrnoException;
        const message = error instanceof z.ZodError ? z.prettifyError(error) : errorMessage(error);
        return `Error: ${syscall || code?.startsWith('ERR_') ? `the system refused that path (${code}).` : message}`;
      }
    },
  };
}

/** Stops soon after it has more than `MAX_MATCHES`. Only masked text is matched, so a search cannot spell out a key. */
async function search(files: ProjectFiles, under: string, wanted: string, stop: AbortSignal): Promise<string[]> {
  const needle = wanted.toLowerCase();
  const holds = (text: string): boolean => text.toLowerCase().includes(needle);
  const matches: string[] = [];
  for (const file of files.list(under)) {
    if (matches.length > MAX_MATCHES) break;
    await setImmediate(null, { signal: stop });
    // A binary file, a link or a very large file has no lines to show.
    const text = tryOr(() => files.read(file, holds), null) ?? '';
    for (const [index, line] of splitLines(text).entries()) {
      if (matches.length <= MAX_MATCHES && holds(line))
        matches.push(`${file}:${index + 1}: ${shortened(line.trim(), 200)}`);
    }
  }
  return matches;
}

/** The files of the deepest folder that holds all of `paths`, and a count for each folder inside it. */
function summarizeFolders(paths: string[]): string[] {
  const [first = '', last = ''] = [paths[0], paths.at(-1)];
  let shared = first.slice(0, first.lastIndexOf('/') + 1);
  while (!last.startsWith(shared)) shared = shared.replace(/[^/]*\/$/, '');
  const counts = new Map<string, number>();
  for (const one of paths) {
    const entry = one.slice(0, one.indexOf('/', shared.length) + 1) || one;
    counts.set(entry, (counts.get(entry) ?? 0) + 1);
  }
  return [...counts].map(([entry, count]) => (entry.endsWith('/') ? `${entry} (${counted(count, 'file')})` : entry));
}

/** As many whole lines as fit, and then `more` if any is left over. */
function fitLines(lines: string[], maxBytes: number, more: (shown: number) => string): string {
  let bytes = 0;
  const shown = lines.findIndex((line) => {
    bytes += Buffer.byteLength(line) + 1;
    return bytes > maxBytes;
  });
  return (shown < 0 ? lines : [...lines.slice(0, shown), more(shown)]).join('\n');
}

function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
}

/** A model is shown no carriage returns, so what it writes is given the line ends of the file. */
function withLineEnds(text: string, file: string): string {
  return file.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text;
}
