import { GainsayError } from '../../core/errors.js';
import { normalized, sha256 } from '../../core/text.js';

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

const FOOTER = /^(?:#|<!--) Written by gainsay init \((\w{8})\)\..*\n?$/m;

/** A file that Gainsay writes whole. Its last line holds a digest of the rest, which shows if the user has edited it. */
export function wholeFile(path: string, what: string, content: string): Edit {
  const shortHash = (body: string): string => sha256(body.trim()).slice(0, 8);
  const words = `Written by gainsay init (${shortHash(content)}). Once you edit this file, init leaves it alone.`;
  const withFooter = `${content.trim()}\n\n${path.endsWith('.md') ? `<!-- ${words} -->` : `# ${words}`}\n`;
  const requireOurs = (saved: string): void => {
    const text = normalized(saved);
    if (FOOTER.exec(text)?.[1] !== shortHash(text.replace(FOOTER, ''))) throw usersOwn('You wrote or edited it.');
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
