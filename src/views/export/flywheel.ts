import { GainsayError } from '../../core/errors.js';
import { isHeldIn } from '../../core/finding.js';
import { isConclusive, translateOpenFindings, writeFindingsFile } from '../../formats/flywheel/from-case.js';
import type { Exporter } from './export.js';

/** `review.findings.json`: the findings that are still open, or those of them that the named round held. */
export const exporter: Exporter = ({ kase, round }) => {
  const open = translateOpenFindings(kase).filter(({ source }) => !round || isHeldIn(source, round.id));
  if (open.length > 0 || isConclusive(round ?? kase.rounds.at(-1))) return writeFindingsFile(open);
  throw new GainsayError(
    'no-review',
    `Case ${kase.label} has no finished review to export, and an empty findings file would say that it is ready for work. Run "gainsay review" first.`,
  );
};
