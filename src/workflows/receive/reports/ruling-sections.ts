import { isDismissed } from '../../../core/ruling.js';
import { formatPlace } from '../../../formats/report/model.js';
import { issueFingerprint, NOT_COVERED } from '../../../formats/report/vocabulary.js';
import {
  basis,
  blocks,
  bullets,
  code,
  delta,
  fields,
  prose,
  severityWord,
  table,
  text,
} from '../../../formats/report/write/syntax.js';
import type { Chain, Challenge, Citation } from '../flow/answers.js';
import type { Intake } from '../flow/contract.js';
import { listChains, type Resolution, type RuledFinding } from '../flow/model.js';
import { chainNamer, listIds, toItems } from './items.js';

/* The sections of a resolution report that say what was decided. */

export function lineage({ findings }: Resolution, { source }: Intake): string {
  return table(
    'Item ID | Issue key | Issue fingerprint | Parent resolution / item / verdict | Chain or evidence delta | Lineage state | Evidence',
    findings.flatMap(({ report_id: id, key, settled, reopen }) => {
      if (key === null) return [];
      const parent = settled ? `${source.parent?.id} / ${settled.report_id} / ${settled.verdict}` : 'None';
      const state = settled ? (reopen ? 'Reopened' : 'Inherited') : 'New';
      const evidence = settled ? 'its fingerprint is settled in the parent resolution' : 'first ruled on here';
      return [
        [code(id), `\`${key}\``, code(issueFingerprint(key)), code(parent), delta(reopen), code(state), evidence],
      ];
    }),
  );
}

export function chains({ findings }: Resolution): string {
  const nameChains = chainNamer(findings);
  return table(
    'Chain ID | Item IDs | Trigger / entry | Guards / alternate paths | Propagation / dependencies | Terminal effect | Failure semantics | Expected basis | Evidence / gaps | Status',
    listChains(findings).map((chain) => [
      nameChains([chain]),
      listIds(findings.filter((finding) => finding.chains.includes(chain))),
      ...[chain.trigger, chain.guards, chain.propagation, chain.effect, chain.failure_semantics].map(text),
      basis(chain.basis.kind, describeAuthority(chain)),
      text([...(chain.gap ? [`Gap: ${chain.gap}`] : []), ...chain.citations.map(cited)].join('; ')),
      code(chain.gap === null ? 'Complete' : 'Blocked'),
    ]),
  );
}

export function ledger({ findings }: Resolution): string {
  const numbers = challengeNumbers(findings);
  const nameChains = chainNamer(findings);
  return table(
    'Item ID | Issue fingerprint | Execution chain(s) | Source status | Re-review verdict | Action state | Implementation state | Challenge | Evidence | Next action',
    findings.map((finding) => [
      code(finding.report_id),
      code(finding.key === null ? 'N/A' : issueFingerprint(finding.key)),
      finding.kind === 'review-fault' ? code('N/A') : nameChains(finding.chains),
      ...[sourceStatus(finding), finding.verdict, finding.action, finding.implementation].map(code),
      code(numbers.get(finding) ?? 'None'),
      text(describeEvidence(finding)),
      finding.next ? text(finding.next) : code('None'),
    ]),
  );
}

export function challenges({ findings }: Resolution): string {
  const nameChains = chainNamer(findings);
  const cards = [...challengeNumbers(findings)].map(([finding, id]) =>
    card(id, finding, finding.challenge as Challenge, nameChains(finding.chains)),
  );
  return cards.join('\n\n') || 'None.';
}

function card(id: string, finding: RuledFinding, challenge: Challenge, chainIds: string): string {
  const { report_id, title, chains, verdict, action, adversary } = finding;
  return blocks(
    `### ${id} - Challenge to ${report_id}`,
    bullets('Execution chains', [chainIds]),
    `Source claim:\n${prose(title)}`,
    bullets('Source evidence', [prose(formatPlace(finding))]),
    `Counterclaim:\n${prose(challenge.counterclaim)}`,
    `Argument:\n${prose(challenge.argument)}`,
    bullets('Counter-evidence', challenge.citations.map(cited).map(prose)),
    bullets('Limits and residual uncertainty', [prose(challenge.limits)]),
    bullets('Settlement criterion', [prose(challenge.settlement)]),
    bullets('Decision authority', chains.map(describeAuthority).map(prose)),
    bullets('Reopen condition', isDismissed(verdict) ? ['A concrete change of code, contract or evidence'] : []),
    `Verdict effect:\n${fields({
      'Re-review verdict': code(verdict),
      'Severity/action effect': code(action),
      'Independent adversarial verifier': code(
        adversary ? (adversary.agent ? adversary.id : 'Unavailable') : 'Not required',
      ),
    })}`,
  );
}

function challengeNumbers(findings: RuledFinding[]): Map<RuledFinding, string> {
  return new Map(findings.filter(({ challenge }) => challenge).map((finding, index) => [finding, `C${index + 1}`]));
}

/** The format makes a resolution keep its source's ids, so a row gives the case's label wherever that differs. */
function describeEvidence({ label, report_id, evidence, ruledSeverity }: RuledFinding): string {
  return [label !== report_id && `This is ${label} in Gainsay.`, evidence, ruledSeverity && `Rated ${ruledSeverity}.`]
    .filter(Boolean)
    .join(' ');
}

function sourceStatus(finding: RuledFinding): string {
  const [item] = toItems([finding]);
  if (!item) return 'Intake integrity';
  return { finding: severityWord(item), 'test-gap': `${severityWord(item)} test gap`, area: NOT_COVERED }[item.kind];
}

function describeAuthority({ basis: { evidence, citation } }: Chain): string {
  return citation ? `${evidence} (${cited(citation)})` : evidence;
}

function cited({ path, quote }: Citation): string {
  return `${path} has "${quote}"`;
}
