import type { Exporter } from '../views/export/export.js';
import { dossierOf } from '../views/overview/case-page.js';
import { revisionsOf } from '../views/overview/revisions.js';
import { pageOf } from './page.js';
import { CasePage } from './pages/case.js';

/** The case's page as one file, showing the revision that the round reviewed. */
export const exporter: Exporter = async ({ kase, round, ...source }) => {
  const revision = revisionsOf(kase).find(({ subject }) => subject.digest === round?.subject.digest);
  const dossier = await dossierOf(source, kase, { revision: revision?.number.toString() });
  return pageOf({ title: kase.label, served: null }, CasePage({ dossier, isServed: false }));
};
