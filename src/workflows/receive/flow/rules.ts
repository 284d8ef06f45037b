import { shortened } from '../../../core/text.js';
import type { Chain, Citation } from './answers.js';
import type { Seen } from './contract.js';
import type { ReceivedFinding } from './model.js';

/* Rules for chains, and those that several tasks share. Each gives one sentence for every breach. */

const FILLER = /^(?:|none|n\/?a|unknown|tbd|todo|placeholder|not checked|unverified|changed|checked: none)$/i;
const TEMPLATE = /^(?:checked: none\W*)?(?:<[^<>]*>|\[[^[\]]*\])$/i;

/** Whether the words say nothing. `Promise<void>` in a sentence says something; `<reason>` alone does not. */
function saysNothing(text: string): boolean {
  const words = text.trim();
  return TEMPLATE.test(words) || FILLER.test(words.match(/[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/su)?.[0] ?? '');
}

export function saysSomething(where: string, fields: Record<string, string | null>): string[] {
  return Object.entries(fields)
    .filter(([, text]) => text !== null && saysNothing(text))
    .map(
      ([name]) => `${where}: \`${name}\` is a placeholder. Say what you found, or "Checked: none - " and the reason.`,
    );
}

export function citationsExist(where: string, citations: Citation[], seen: Seen): string[] {
  return citations
    .filter((citation) => !seen.holds(citation))
    .map(
      ({ path, quote }) =>
        `${where}: ${path} does not contain ${JSON.stringify(shortened(quote, 80))}. Quote exactly, from a reference of the review or a file of the repository, named from its root.`,
    );
}

export function onlyKnownFindings(named: string[], wanted: { label: string }[]): string[] {
  const known = new Set(wanted.map(({ label }) => label));
  return [...new Set(named)].filter((id) => !known.has(id)).map((id) => `${id} is not one of this task's findings.`);
}

export function everyFindingOnce(answers: { finding: string }[], wanted: { label: string }[]): string[] {
  const named = answers.map(({ finding }) => finding);
  return [
    ...onlyKnownFindings(named, wanted),
    ...wanted.flatMap(({ label: id }) => {
      const count = named.filter((other) => other === id).length;
      return count === 1 ? [] : [`${id} needs exactly one answer, and has ${count}.`];
    }),
  ];
}

/** Every finding about code lies on a chain, and a chain names no other. */
export function everyFindingHasChain(chains: Chain[], findings: ReceivedFinding[]): string[] {
  const named = chains.flatMap((chain) => chain.findings);
  const aboutCode = findings.filter(({ kind }) => kind !== 'review-fault');
  return [
    ...onlyKnownFindings(named, aboutCode),
    ...aboutCode.filter(({ label }) => !named.includes(label)).map(({ label }) => `${label} is on no chain.`),
  ];
}

export function chainViolations(chain: Chain, seen: Seen): string[] {
  const where = `The chain of ${chain.findings.join(', ')}`;
  const { trigger, guards, propagation, failure_semantics, effect, basis, citations, gap } = chain;
  const stages: Record<string, string> =
    gap === null ? { trigger, guards, propagation, failure_semantics, effect } : {};
  return [
    ...saysSomething(where, { ...stages, gap, 'basis.evidence': basis.evidence }),
    ...(gap === null && citations.length === 0
      ? [`${where} cites no code. Cite what you traced, or name the gap.`]
      : []),
    ...citationsExist(where, basis.citation ? [...citations, basis.citation] : citations, seen),
  ];
}
