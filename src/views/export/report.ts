import { GainsayError } from '../../core/errors.js';
import { roundReport } from '../../workflows/receive/effects/round-report.js';
import type { Exporter } from './export.js';

export const exporter: Exporter = ({ kase, round = kase.rounds.at(-1) }) => {
  if (round) return roundReport(kase, round);
  throw new GainsayError('unknown-round', `Case ${kase.label} has no round to report on. Run "gainsay review" first.`);
};
