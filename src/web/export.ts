import type { Case, Round } from '../core/case.js';
import { caseBefore } from '../core/replay.js';
import type { Exporter } from '../views/export/export.js';
import { readCasePage } from '../views/overview/case-page.js';
import { MAX_WHOLE_LINES } from '../views/overview/listing.js';
import { findGivingRound, listRevisions } from '../views/overview/revisions.js';
import { plainReviewCommand } from '../views/unfinished-round.js';
import { renderPage } from './page.js';
import { CasePage } from './pages/case.js';
import type { Html } from './parts/words.js';

/** The case's page as one file that holds every revision. For a named round, the case as it stood when that closed. */
export const exporter: Exporter = async ({ kase: today, round, ...ledger }) => {
  const kase = round ? caseAfterRound(today, round) : today;
  const render = async (revision: number | undefined): Promise<Html> => {
    const request = { revision: revision?.toString(), lines: MAX_WHOLE_LINES, isPast: round !== undefined };
    const casePage = await readCasePage(ledger, kase, request);
    // The command that started a round may name folders and programs of this machine.
    if (casePage.unfinished && casePage.waiting?.command?.includes('gainsay review'))
      casePage.waiting.command = plainReviewCommand(ledger.workspace, kase);
    return CasePage({ casePage, query: null, asOfRound: round?.label });
  };
  const earlier = new Map<number, Html>();
  for (const { number } of listRevisions(kase).slice(0, -1)) earlier.set(number, await render(number));
  return renderPage({ title: kase.label, served: null }, await render(undefined), earlier);
};

function caseAfterRound(kase: Case, round: Round): Case {
  const last = kase.events.findLast((event) => ('round' in event ? event.round : findGivingRound(event)) === round.id);
  return { ...caseBefore(kase, { clock: (last ?? round).clock + 1 }), problems: kase.problems };
}
