import { inline } from '../../core/markdown.js';
import { shortened } from '../../core/text.js';

/** Makes untrusted words fit to post, at no more than about `length` characters. */
export type Sanitize = (text: string, length?: number) => string;

const ZERO_WIDTH_SPACE = '\u200B';

/** `@name`, `/command`, `#12`, `GH-12` and the start of a URL. */
const LIVE = /@|(?<![\p{L}\p{N}])\/(?=\w)|(?:#|GH-)(?=\d)|:(?=\/\/)|www(?=\.)/giu;

/**
 * Keeps posted words from mentioning anyone, linking anywhere or giving a bot a command. Bots read a comment's source,
 * code spans included, so a zero-width space goes after each such sign. Some bots take any command that starts a line,
 * so callers start each line with their own words.
 */
export function makeSanitizer(hideSecrets: (text: string) => string): Sanitize {
  return (text, length = 300) => inline(shortened(hideSecrets(text), length)).replace(LIVE, `$&${ZERO_WIDTH_SPACE}`);
}
