import type { Flow } from '../../steps/step.js';
import { act } from './contract.js';
import type { IncomingFinding, ReceivedFinding } from './model.js';

/** Records findings in the case, and gives them back with their ids and labels. Two claims of one finding become one. */
export function* fileFindings(report: string, findings: IncomingFinding[]): Flow<ReceivedFinding[]> {
  const filings = yield* act('file-findings', { report, findings });
  const byId = new Map<string, ReceivedFinding>();
  for (const [index, filing] of filings.entries()) {
    const finding = { ...(findings[index] as IncomingFinding), ...filing };
    const first = byId.get(filing.id);
    byId.set(filing.id, first ? { ...first, text: `${first.text}\n\n${finding.text}` } : finding);
  }
  return [...byId.values()];
}
