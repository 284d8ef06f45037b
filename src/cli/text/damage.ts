import { counted, lines, oneLine } from '../../core/text.js';
import type { Damage } from '../../verdicts/fsck.js';
import { paint, table } from '../output.js';

const SHOWN = 50;

/** Each damaged file, and what to do next. Empty if there is none. */
export function damageText(damage: Damage[]): string {
  if (damage.length === 0) return '';
  const row = ({ path, kind, commits, case: name, remedy }: Damage): string[] => {
    const details = [name && `case ${name}`, commits[0] && `in commit ${commits[0].slice(0, 10)}`, remedy];
    return [paint('red', kind), oneLine(path), oneLine(details.filter(Boolean).join(', '))];
  };
  return lines(
    `Found ${counted(damage.length, 'damaged file')}:`,
    table(damage.slice(0, SHOWN).map(row), '  '),
    damage.length > SHOWN && `  and ${counted(damage.length - SHOWN, 'other')} (see --json)`,
    damage.some(({ remedy }) => !remedy) && 'Next: gainsay fsck --repair, then gainsay sync',
  );
}
