import type { Flow } from '../../steps/step.js';
import { act } from './contract.js';
import type { IncomingFinding, ReceivedFinding } from './model.js';

/** Records findings in the case, and gives them back with their ids and labels. */
export function* fileFindings(report: string, findings: IncomingFinding[]): Flow<ReceivedFinding[]> {
  const filings = yield* act('file-findings', { report, findings });
  return filings.map((filing, index) => ({ ...(findings[index] as IncomingFinding), ...filing }));
}
