import type { Case, Finding } from './case.js';
import { sha256 } from './text.js';

/**
 * The key by which other tools recognise a finding. It hashes the first claim's path, quote and title, and
 * no line number, label or id, so it survives later rounds, moved code and a lost ledger.
 */
export function makeFingerprinter({ findings }: Case): (finding: Finding) => string {
  const uses = new Map<string, number>();
  const prints = new Map(
    findings.map(({ id, claims: [first] }) => {
      const words = [first?.quote, first?.title].map((text) => text?.replace(/\s+/g, '').toLowerCase());
      const key = JSON.stringify([first?.path, ...words]);
      uses.set(key, (uses.get(key) ?? 0) + 1);
      return [id, sha256(`${key}${uses.get(key)}`).slice(0, 32)];
    }),
  );
  return ({ id }) => prints.get(id) ?? id;
}
