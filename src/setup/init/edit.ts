import { GainsayError } from '../../core/errors.js';
import { normalized, sha256 } from '../../core/text.js';

/** One thing that `init` puts in a file. Text is null where there is no file, and each function may be repeated. */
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
}

/** The user has put something of their own in our place. That is no fault. */
export const THEIRS = 'their-own';

export function theirs(reason: string): GainsayError {
  return new GainsayError(THEIRS, reason);
}

export function cannotEdit(reason: string): GainsayError {
  return new GainsayError('cannot-edit', reason);
}

export function detectLineEnd(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

const SEAL = /^(?:#|<!--) Written by gainsay init \((\w{8})\)\..*\n?$/m;

/** A file that is wholly ours, until someone edits it. Its last line holds a digest of the rest, and so shows which. */
export function wholeFile(path: string, what: string, content: string): Edit {
  const shortHash = (body: string): string => sha256(body.trim()).slice(0, 8);
  const words = `Written by gainsay init (${shortHash(content)}). Once you edit this file, init leaves it alone.`;
  const sealed = `${content.trim()}\n\n${path.endsWith('.md') ? `<!-- ${words} -->` : `# ${words}`}\n`;
  const requireOurs = (saved: string): void => {
    const text = normalized(saved);
    if (SEAL.exec(text)?.[1] !== shortHash(text.replace(SEAL, ''))) throw theirs('You wrote or edited it.');
  };
  return {
    ...{ path, what, content: sealed },
    add(text) {
      if (text === null) return sealed;
      requireOurs(text);
      return text.includes(words) ? text : sealed;
    },
    remove(text) {
      if (text !== null) requireOurs(text);
      return null;
    },
  };
}
