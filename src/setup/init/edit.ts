import { GainsayError } from '../../core/errors.js';
import { initFooter, isAsInitWroteIt } from '../../workspace/init-footer.js';

/** One thing that `init` puts in a file. Text is null where there is no file, and a second `add` or `remove` changes nothing. */
export interface Edit {
  path: string;
  /** What it is, in a few words. */
  what: string;
  /** What is written. It never quotes the file, which may hold secrets. */
  content: string;
  add(text: string | null): string | null;
  remove(text: string | null): string | null;
  /** For a new file. */
  mode?: number;
  /** What the user must still do once it is added. */
  note?: string | undefined;
}

/** The user has put something of their own where ours would go. It is kept, and that is not a failure. */
export const USERS_OWN = 'users-own';

export function usersOwn(reason: string): GainsayError {
  return new GainsayError(USERS_OWN, reason);
}

export function cannotEdit(reason: string): GainsayError {
  return new GainsayError('cannot-edit', reason);
}

export function detectLineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** A file that Gainsay writes whole, until the user edits it. */
export function wholeFile(path: string, what: string, content: string): Edit {
  const words = initFooter(content);
  const withFooter = `${content.trim()}\n\n${path.endsWith('.md') ? `<!-- ${words} -->` : `# ${words}`}\n`;
  const requireOurs = (saved: string): void => {
    if (!isAsInitWroteIt(saved)) throw usersOwn('You wrote or edited it.');
  };
  return {
    ...{ path, what, content: withFooter },
    add(text) {
      if (text === null) return withFooter;
      requireOurs(text);
      return text.includes(words) ? text : withFooter;
    },
    remove(text) {
      if (text !== null) requireOurs(text);
      return null;
    },
  };
}
