import { fenced, inline } from '../../core/markdown.js';
import { shortened } from '../../core/text.js';

/** Makes untrusted text fit to post, at no more than about `length` characters: as one line, or as a program's output. */
export type Sanitize = (text: string, length?: number, shape?: 'line' | 'output') => string;

const ZERO_WIDTH_SPACE = '\u200B';

/** `@name`, `/command`, `#12`, `GH-12` and the start of a URL. */
const LIVE = /@|(?<![\p{L}\p{N}])\/(?=\w)|(?:#|GH-)(?=\d)|:(?=\/\/)|www(?=\.)/giu;

/**
 * Keeps posted words from mentioning anyone, linking anywhere or giving a bot a command. Bots read a comment's source,
 * code included, so a zero-width space goes after each such sign. Some bots take any command that starts a line, so
 * each line of output gets a prefix, and callers start other lines with their own words.
 */
export function makeSanitizer(hideSecrets: (text: string) => string): Sanitize {
  return (text, length = 300, shape = 'line') => {
    const short = shortened(hideSecrets(text), length);
    const shaped = shape === 'line' ? inline(short) : fenced(short.trimEnd().replace(/^/gm, '> '));
    return shaped.replace(LIVE, `$&${ZERO_WIDTH_SPACE}`);
  };
}
