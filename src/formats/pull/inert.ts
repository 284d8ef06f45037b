import { inline } from '../../core/markdown.js';
import { shortened } from '../../core/text.js';

/** Makes untrusted words fit to post, at no more than about `length` characters. */
export type Say = (text: string, length?: number) => string;

const ZERO_WIDTH_SPACE = '\u200B';

/** `@name`, `/command`, `#12`, `GH-12` and the start of a URL. */
const LIVE = /@|(?<![\p{L}\p{N}])\/(?=\w)|(?:#|GH-)(?=\d)|:(?=\/\/)|www(?=\.)/giu;

/**
 * Words that mention nobody, link nowhere and command no bot. Bots read a comment's source, code spans included, so
 * each such sign is parted from what follows it. Other commands must start a line: callers put their own words first.
 */
export function inert(hideSecrets: (text: string) => string): Say {
  return (text, length = 300) => inline(shortened(hideSecrets(text), length)).replace(LIVE, `$&${ZERO_WIDTH_SPACE}`);
}
