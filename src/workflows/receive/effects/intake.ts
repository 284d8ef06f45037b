import { randomBytes } from 'node:crypto';
import { GainsayError } from '../../../core/errors.js';
import { unkeyed } from '../../../formats/report/items.js';
import type { ReportFile } from '../../../formats/report/model.js';
import type { Checkout } from '../../../git/work-tree.js';
import type { GitState, Intake } from '../flow/contract.js';
import { grounderOn } from './checkout-state.js';
import { compareScope } from './scope.js';
import type { Received } from './sources/received.js';

const REPORTS_FOLDER = 'tmp/reviews';
const MAX_ITEMS = 500;

type Choices = Pick<Intake, 'case' | 'fix' | 'checks' | 'terminal' | 'independent' | 'references'>;

/** The whole set of items, the scope, and the ids and paths of every report that the run may write. */
export function buildIntake(checkout: Checkout, start: GitState, received: Received, choices: Choices): Intake {
  const count = received.items.length + (received.faults?.length ?? 0);
  if (count > MAX_ITEMS) {
    throw new GainsayError(
      'too-large',
      `${received.name} has ${count} items, and the limit is ${MAX_ITEMS}. Receive it in parts.`,
    );
  }
  const ground = grounderOn(checkout, start.tree);
  const lost = new Set<string>();
  const items = received.items.map((item) => {
    const { grounding, path } = ground({ path: item.path, line: null, quote: null });
    if (grounding === 'missing' && path) lost.add(path);
    return { ...item, path };
  });
  const { scope: reviewed = {}, paths = [], reviewers = [], incomplete = null } = received.coverage ?? {};
  const { scope, match, faults: drift } = compareScope(checkout, start, { scope: reviewed, items, lost: [...lost] });
  const faults = [...(received.faults ?? []), ...drift].map((fault, index) => ({ ...fault, id: `I${index + 1}` }));

  const at = new Date().toISOString();
  const own = newReport(at, 'cr', 'report');
  const draftScope = { ...scope, ...reviewed };
  const source = received.report ?? {
    ...own,
    type: received.type,
    chain: own.id.replace('cr', 'rc'),
    recommendation: null,
    completion: incomplete ? `Incomplete - ${incomplete}` : null,
    fingerprint: draftScope.fingerprint,
    trigger: 'initial',
    parent: null,
    valid: received.valid ?? null,
  };
  return {
    ...choices,
    identity: received.identity,
    source,
    draft: received.report
      ? null
      : {
          ...own,
          chain: source.chain,
          at,
          parents: null,
          scope: draftScope,
          paths,
          reviewers,
          incomplete,
          answers: {},
        },
    items: [
      ...items,
      ...faults.map(({ id, title, text }) => unkeyed({ id, kind: 'intake', title, text, origins: ['intake'] })),
    ],
    notes: received.notes ?? null,
    faults: Object.fromEntries(faults.map(({ id, aspect }) => [id, aspect])),
    settled: received.settled ?? {},
    findings: received.findings ?? {},
    foreign_ids: received.foreign_ids ?? {},
    for_person: received.for_person ?? [],
    resolution: newReport(at, 'rr', `resolution-${source.id}`),
    post_review: newReport(at, 'cr', 'report'),
    scope,
    match,
    start,
  };
}

/** The files that a run writes, which are not part of the work tree that it watches. */
export function reportPaths({ draft, resolution, post_review }: Intake): string[] {
  return [...(draft ? [draft.path] : []), resolution.path, post_review.path];
}

function newReport(at: string, prefix: 'cr' | 'rr', name: string): ReportFile {
  const [date, random] = [at.slice(0, 10), randomBytes(4).toString('hex')];
  return {
    id: `${prefix}-${date.replaceAll('-', '')}-${random}`,
    path: `${REPORTS_FOLDER}/${date}-code-review-${name}-${random}.md`,
  };
}
