import { randomBytes } from 'node:crypto';
import { GainsayError } from '../../../core/errors.js';
import type { ReportFile } from '../../../formats/report/model.js';
import type { Checkout } from '../../../git/work-tree.js';
import type { GitState, Intake } from '../flow/contract.js';
import { grounderOn } from './checkout-state.js';
import { REPORTS_FOLDER } from './save-reports.js';
import { compareScope } from './scope.js';
import type { Received } from './sources/received.js';

const MAX_FINDINGS = 500;

type Choices = Pick<Intake, 'case' | 'next_number' | 'fix' | 'checks' | 'terminal' | 'independent' | 'references'>;

/** All the findings, the scope, and the ids and paths of every report that the run may write. */
export function buildIntake(checkout: Checkout, start: GitState, received: Received, choices: Choices): Intake {
  const count = received.findings.length;
  if (count > MAX_FINDINGS) {
    throw new GainsayError(
      'too-large',
      `${received.name} has ${count} findings, and the limit is ${MAX_FINDINGS}. Receive it in parts.`,
    );
  }
  const ground = grounderOn(checkout, start.tree);
  const lost = new Set<string>();
  const findings = received.findings.map((finding) => {
    const { grounding, path } = ground({ path: finding.path, line: null, quote: null });
    if (grounding === 'missing' && path) lost.add(path);
    return { ...finding, path };
  });
  const { scope: reviewed = {}, paths = [], reviewers = [], incomplete = null } = received.coverage ?? {};
  const { scope, match, drift } = compareScope(checkout, start, { scope: reviewed, findings, lost: [...lost] });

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
  const draft = { ...own, chain: source.chain, at, parents: null };
  return {
    ...choices,
    identity: received.identity,
    source,
    draft: received.report ? null : { ...draft, scope: draftScope, paths, reviewers, incomplete, answers: {} },
    incoming: [...findings, ...drift],
    notes: received.notes ?? null,
    unclaimed: received.unclaimed,
    resolution: newReport(at, 'rr', `resolution-${source.id}`),
    post_review: newReport(at, 'cr', 'report'),
    scope,
    match,
    start,
  };
}

function newReport(at: string, prefix: 'cr' | 'rr', name: string): ReportFile {
  const [date, random] = [at.slice(0, 10), randomBytes(4).toString('hex')];
  return {
    id: `${prefix}-${date.replaceAll('-', '')}-${random}`,
    path: `${REPORTS_FOLDER}/${date}-code-review-${name}-${random}.md`,
  };
}
