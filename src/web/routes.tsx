import { basename } from 'node:path';
import { type Context, Hono } from 'hono';
import type { Child } from 'hono/jsx';
import { errorMessage, GainsayError } from '../core/errors.js';
import { type CachedLedger, ledgerReader } from '../views/overview/cached-ledger.js';
import { caseList } from '../views/overview/case-list.js';
import { listedCase, readCasePage } from '../views/overview/case-page.js';
import { computeStats } from '../views/stats/stats.js';
import type { Workspace } from '../workspace/workspace.js';
import { contentPolicy, type Frame, renderPage } from './page.js';
import { CasePage } from './pages/case.js';
import { CasesPage } from './pages/cases.js';
import { ReviewersPage } from './pages/reviewers.js';

type Env = { Variables: { ledger: CachedLedger } };
type Tab = NonNullable<Frame['served']>['tab'];

/** Stops DNS rebinding: another site can point its own name at this machine, but cannot send one of these as Host. */
const OWN_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

const HEADERS = {
  'Content-Security-Policy': contentPolicy(true),
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

const MAX_LINES = 20_000;

/** Any other error of ours is something in the project that the user must mend, such as its configuration. */
const STATUSES: Record<string, 400 | 404> = {
  'unknown-case': 404,
  'unknown-revision': 404,
  'ambiguous-label': 400,
  'bad-since': 400,
};

/** Every page is made from the ledger. No address names a file, and no request changes anything. */
export function routesFor(workspace: Workspace): Hono<Env> {
  const read = ledgerReader(workspace);
  const project = workspace.repo ? basename(workspace.repo.root) : 'outside any repository';
  // There is no ledger if reading it is what failed.
  const page = (c: Context<Env>, title: string, tab: Tab, content: Child): Response =>
    c.html(renderPage({ title, served: { project, tab, version: c.var.ledger?.version ?? '' } }, content));
  const failure = (c: Context<Env>, status: 400 | 404 | 409 | 500, message: string): Response => {
    const title = status === 404 ? 'Not found' : 'This page cannot be shown';
    c.status(status);
    return page(
      c,
      title,
      null,
      <div class="column empty">
        <h1>{title}</h1>
        <p class="message">{message}</p>
        {status === 409 ? <p>Mend that, and come back: the page reloads by itself.</p> : <a href="/">Show all cases</a>}
      </div>,
    );
  };

  return new Hono<Env>()
    .use(async (c, next) => {
      for (const [name, value] of Object.entries(HEADERS)) c.header(name, value);
      if (!OWN_HOST.test(c.req.header('host') ?? '')) return c.text('Gainsay answers only to localhost.\n', 403);
      if (!['GET', 'HEAD'].includes(c.req.method))
        return c.text('This page only reads.\n', 405, { Allow: 'GET, HEAD' });
      c.set('ledger', read());
      return next();
    })
    .get('/version', (c) => c.text(c.var.ledger.version))
    .get('/', async (c) => {
      const list = await caseList(c.var.ledger, c.req.query('q') ?? '', Number(c.req.query('page')));
      return page(c, 'Cases', 'Cases', <CasesPage list={list} />);
    })
    .get('/cases/:name', async (c) => {
      const { ledger } = c.var;
      const { revision, from, to, whole } = c.req.query();
      const query = { revision, from, to, whole };
      const casePage = await readCasePage(ledger, listedCase(ledger, c.req.param('name')), {
        ...query,
        lines: MAX_LINES,
      });
      return page(c, casePage.case, null, <CasePage casePage={casePage} query={query} />);
    })
    .get('/reviewers', (c) => {
      const since = c.req.query('since');
      const stats = computeStats(c.var.ledger.cases(), since);
      return page(c, 'Reviewers', 'Reviewers', <ReviewersPage stats={stats} since={since} />);
    })
    .notFound((c) => failure(c, 404, 'There is no page at this address.'))
    .onError((error, c) => {
      if (error instanceof GainsayError) return failure(c, STATUSES[error.code] ?? 409, error.message);
      workspace.progress({ kind: 'warning', text: error.stack ?? errorMessage(error) });
      return failure(c, 500, 'This is a bug in Gainsay. Please report it, with what the terminal shows.');
    });
}
