import type { RoundView } from '../../core/public-views.js';
import { counted, lines, oneLine, shortened } from '../../core/text.js';
import { countStatuses, STATUS_ORDER } from '../../views/words.js';
import { table } from '../output.js';

const ROWS_SHOWN = 20;

/** A count of each status, and a row for each requirement. A long list keeps those that need attention. */
export function requirementsText({ against, requirements }: Pick<RoundView, 'against' | 'requirements'>): string {
  if (!against) return '';
  const worst = new Set(
    requirements
      .toSorted((a, b) => STATUS_ORDER.indexOf(a.status) - STATUS_ORDER.indexOf(b.status))
      .slice(0, ROWS_SHOWN),
  );
  const rows = requirements
    .filter((one) => worst.has(one))
    .map(({ id, status, text, ticked, evidence: [first] }) => [
      shortened(oneLine(id), 28),
      ticked && status !== 'done' ? `${status}, yet ticked` : status,
      shortened(oneLine(text), 50),
      first?.grounded ? oneLine(`${first.path}:${first.line}`) : '',
    ]);
  const rest = requirements.length - rows.length;
  return lines(
    oneLine(
      `Against ${against.paths.join(', ')}${against.approved ? '' : ', which is not approved'}: ${countStatuses(requirements)}.`,
    ),
    table(rows, '  '),
    rest > 0 && `  and ${counted(rest, 'other')}`,
  );
}
