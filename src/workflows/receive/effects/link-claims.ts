import { summarizeClaims, summarizeFinding } from '../../../core/finding.js';
import { groupAndLink } from '../../../review/group/link-to-earlier.js';
import type { EffectHandlers } from '../../runner/driver.js';
import type { ReceiveEffects } from '../flow/contract.js';
import { grounderOn, lookAtCheckout } from './checkout-state.js';

/** Grounds and links the claims as a round does. An earlier finding that is said to stand counts as raised again. */
export const linkClaims: EffectHandlers<ReceiveEffects>['link-claims'] = ({ reading, reviewer, earlier }, context) => {
  const { checkout, intake, state } = lookAtCheckout(context);
  const [ground, groundBefore] = [grounderOn(checkout, state.tree), grounderOn(checkout, intake.start.tree)];
  const shown = context.kase.findings.filter((finding) => earlier.some(({ id }) => id === finding.id));
  const findByLabel = (label: string | null) => {
    const named = earlier.find((one) => one.label.toUpperCase() === label?.trim().toUpperCase());
    return shown.find(({ id }) => id === named?.id) ?? null;
  };
  const said = new Map(reading.earlier.map(({ id, status }) => [findByLabel(id)?.id ?? '', status]));
  const claims = reading.findings.map(({ repeats, ...words }, index) => {
    const { side: _, ...place } = ground(words);
    const claim = { ...words, ...place, reviewer, position: index + 1 };
    return { claim, repeats: findByLabel(repeats), said, part: 0 };
  });
  const groups = groupAndLink(claims, shown, context.run.id);
  const raised = groups.map(({ claims, known }) => {
    const summary = summarizeClaims(claims);
    const isThere = summary.quote !== null && summary.grounding !== 'missing';
    return {
      ...summary,
      repeats: known?.id ?? null,
      on_new_code: isThere && groundBefore(summary).grounding === 'missing',
    };
  });
  const held = reading.earlier.flatMap(({ id, status, why }) => {
    const finding = findByLabel(id);
    if (!finding || status !== 'stands' || groups.some(({ known }) => known === finding)) return [];
    return { ...summarizeFinding(finding), why, repeats: finding.id, on_new_code: false };
  });
  return [...raised, ...held];
};
