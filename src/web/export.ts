import type { Exporter } from '../views/export/export.js';
import { readCasePage } from '../views/overview/case-page.js';
import { listRevisions } from '../views/overview/revisions.js';
import { renderPage } from './page.js';
import { CasePage } from './pages/case.js';

/** The case's page as one file, showing the revision that the round reviewed. */
export const exporter: Exporter = async ({ kase, round, ...source }) => {
  const revision = listRevisions(kase).find(({ subject }) => subject.digest === round?.subject.digest);
  const casePage = await readCasePage(source, kase, { revision: revision?.number.toString() });
  return renderPage({ title: kase.label, served: null }, CasePage({ casePage, isServed: false }));
};
