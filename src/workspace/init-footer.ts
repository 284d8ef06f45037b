import { normalized, sha256 } from '../core/text.js';

/* A file that `init` writes whole ends in a line with a digest of the rest, which shows if the user has edited it. */

const FOOTER = /^(?:#|<!--) Written by gainsay init \((\w{8})\)\..*\n?$/m;

const shortHash = (body: string): string => sha256(body.trim()).slice(0, 8);

export function initFooter(body: string): string {
  return `Written by gainsay init (${shortHash(body)}). Once you edit this file, init leaves it alone.`;
}

export function isAsInitWroteIt(saved: string): boolean {
  const text = normalized(saved);
  return FOOTER.exec(text)?.[1] === shortHash(text.replace(FOOTER, ''));
}
