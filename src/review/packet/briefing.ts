import { shortened } from '../../core/text.js';
import type { Block } from './blocks.js';

/** What reviewers are told about the project and the work, beside the subject. A blind round has none of it. */
export interface Briefing {
  /** The project's rules, from the base. */
  rules: (Block & { path: string })[];
  /** Commit messages, and a pull request's title and description. */
  intent: Block[];
  /** What the user asks reviewers to look at first. */
  focus: string;
  /** Findings of other cases that were withdrawn or decided. */
  settled: string[];
}

export const NO_BRIEFING: Briefing = { rules: [], intent: [], focus: '', settled: [] };

/** In characters. Each file of rules, and each kind of intent, has a limit of its own. */
export const BRIEFING_LIMITS = { allRules: 48_000, rules: 32_000, intent: 8000, focus: 2000 };

const CUT = '\n[The rest is left out for length.]';
/** A shorter piece of a text says too little to be worth sending. */
const LEAST_LENGTH = 200;

/** The briefing as blocks of at most `room` characters in all. What is most particular to this review gets room first. */
export function fitBriefing({ rules, intent, focus, settled }: Briefing, room: number): Block[] {
  let left = room;
  const fit = (blocks: Block[], limit: number): Block[] =>
    blocks.flatMap(({ title, text }) => {
      const allowed = Math.min(limit, left);
      if (text === '' || allowed < Math.min(text.length, LEAST_LENGTH)) return [];
      left -= Math.min(text.length, allowed);
      return { title, text: text.length > allowed ? shortened(text, allowed - CUT.length) + CUT : text };
    });
  const asked = fit([{ title: 'focus', text: focus }], BRIEFING_LIMITS.focus);
  const claimed = fit(intent, BRIEFING_LIMITS.intent);
  const known = fit([{ title: 'settled before', text: settled.join('\n\n') }], left / 3);
  left = Math.min(left, BRIEFING_LIMITS.allRules);
  // Rules change least, so they come first, where a provider's prompt cache finds them.
  return [...fit(rules, BRIEFING_LIMITS.rules), ...known, ...claimed, ...asked];
}
