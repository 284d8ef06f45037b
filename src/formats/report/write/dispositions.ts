import { formatPlace } from '../items.js';
import type { Chain, Challenge, Citation, Entry, Item, Resolution } from '../model.js';
import { isProtected, issueFingerprint, NOT_COVERED } from '../vocabulary.js';
import { basis, blocks, bullets, code, delta, fields, ids, prose, severityWord, table, text } from './syntax.js';

/* The sections of a resolution report that say what was decided. */

export function lineage({ entries, source }: Resolution): string {
  return table(
    'Item ID | Issue key | Issue fingerprint | Parent resolution / item / verdict | Chain or evidence delta | Lineage state | Evidence',
    entries.flatMap(({ item: { id, key }, settled, reopening }) => {
      if (key === null) return [];
      const parent = settled ? `${source.parent?.id} / ${settled.item} / ${settled.verdict}` : 'None';
      const state = settled ? (reopening ? 'Reopened' : 'Inherited') : 'New';
      const evidence = settled ? 'its fingerprint is settled in the parent resolution' : 'first ruled on here';
      return [
        [code(id), `\`${key}\``, code(issueFingerprint(key)), code(parent), delta(reopening), code(state), evidence],
      ];
    }),
  );
}

export function chains(resolution: Resolution): string {
  return table(
    'Chain ID | Item IDs | Trigger / entry | Guards / alternate paths | Propagation / dependencies | Terminal effect | Failure semantics | Expected basis | Evidence / gaps | Status',
    resolution.chains.map((chain) => [
      code(chain.id),
      code(chain.items.join(', ')),
      ...[chain.trigger, chain.guards, chain.propagation, chain.effect, chain.failure_semantics].map(text),
      basis(chain.basis.kind, describeAuthority(chain)),
      text([...(chain.gap ? [`Gap: ${chain.gap}`] : []), ...chain.citations.map(cited)].join('; ')),
      code(chain.gap === null ? 'Complete' : 'Blocked'),
    ]),
  );
}

export function ledger({ entries }: Resolution): string {
  const numbers = challengeNumbers(entries);
  return table(
    'Item ID | Issue fingerprint | Execution chain(s) | Source status | Re-review verdict | Action state | Implementation state | Challenge | Evidence | Next action',
    entries.map((entry) => [
      code(entry.item.id),
      code(entry.item.key === null ? 'N/A' : issueFingerprint(entry.item.key)),
      entry.item.kind === 'intake' ? code('N/A') : ids(entry.chains),
      ...[sourceStatus(entry.item), entry.verdict, entry.action, entry.state, numbers.get(entry) ?? 'None'].map(code),
      text(entry.evidence),
      entry.next ? text(entry.next) : code('None'),
    ]),
  );
}

export function challenges({ entries }: Resolution): string {
  const cards = [...challengeNumbers(entries)].map(([entry, id]) => card(id, entry, entry.challenge as Challenge));
  return cards.join('\n\n') || 'None.';
}

function card(id: string, entry: Entry, challenge: Challenge): string {
  const { item, chains, verdict, action, adversary } = entry;
  return blocks(
    `### ${id} - Challenge to ${item.id}`,
    bullets(
      'Execution chains',
      chains.map((chain) => code(chain.id)),
    ),
    `Source claim:\n${prose(item.title)}`,
    bullets('Source evidence', [prose(formatPlace(item))]),
    `Counterclaim:\n${prose(challenge.counterclaim)}`,
    `Argument:\n${prose(challenge.argument)}`,
    bullets('Counter-evidence', challenge.citations.map(cited).map(prose)),
    bullets('Limits and residual uncertainty', [prose(challenge.limits)]),
    bullets('Settlement criterion', [prose(challenge.settlement)]),
    bullets('Decision authority', chains.map(describeAuthority).map(prose)),
    bullets('Reopen condition', isProtected(verdict) ? ['A concrete change of code, contract or evidence'] : []),
    `Verdict effect:\n${fields({
      'Re-review verdict': code(verdict),
      'Severity/action effect': code(action),
      'Independent adversarial verifier': code(adversary),
    })}`,
  );
}

function challengeNumbers(entries: Entry[]): Map<Entry, string> {
  return new Map(entries.filter(({ challenge }) => challenge).map((entry, index) => [entry, `C${index + 1}`]));
}

function sourceStatus(item: Item): string {
  const severity = severityWord(item);
  return { finding: severity, 'test-gap': `${severity} test gap`, area: NOT_COVERED, intake: 'Intake integrity' }[
    item.kind
  ];
}

function describeAuthority({ basis: { evidence, citation } }: Chain): string {
  return citation ? `${evidence} (${cited(citation)})` : evidence;
}

function cited({ path, quote }: Citation): string {
  return `${path} has "${quote}"`;
}
