import { writeSarif } from '../../formats/sarif/write.js';
import { type Exporter, findingsIn } from './export.js';

export const exporter: Exporter = ({ kase, round }) =>
  `${JSON.stringify(writeSarif(kase, findingsIn(kase, round), round ?? kase.rounds.at(-1)), null, 2)}\n`;
