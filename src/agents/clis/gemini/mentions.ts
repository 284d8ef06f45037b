import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';

/** What Gemini CLI takes for a path after an `@`: a quoted string, or a word with backslash escapes and inner dots. */
const MENTION = /(?<!\\)@(?=("[^"\n\r]{0,1024}"|(?:\\.|[^ \t\n\r,;!?()[\]{}."'`]|\.(?!$|[ \t\n\r])){1,1024}))/g;

/**
 * Gemini CLI replaces `@path` with that file of its folder, and has no switch for it. A backslash stops that but reaches
 * the model, where it would spoil quotes, so `@param` and `@@` are left as they are.
 */
export function escapeFileMentions(text: string, folder: string): string {
  return text.replace(MENTION, (at, mention: string) => {
    const path = mention.replace(/^"|"$/g, '').replace(/\\(.)/g, '$1');
    const [withoutLines = ''] = path.split(/[:#]/);
    return [path, withoutLines].some((name) => name && isIn(folder, name)) ? '\\@' : at;
  });
}

function isIn(folder: string, name: string): boolean {
  const path = resolve(folder, name);
  return !relative(folder, path).startsWith('..') && existsSync(path);
}
