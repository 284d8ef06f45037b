import { resolve } from 'node:path';
import { findCase } from '../../../../cases/find-case.js';
import type { Case } from '../../../../core/case.js';
import { GainsayError } from '../../../../core/errors.js';
import type { Severity } from '../../../../core/review.js';
import type { RulingVerdict } from '../../../../core/ruling.js';
import { shellWord } from '../../../../core/text.js';
import type { Source } from '../../../../formats/report/model.js';
import { readResolutionReport } from '../../../../formats/report/read/parse-resolution.js';
import {
  type ReportClaim,
  type ReviewReport,
  readReviewReport,
} from '../../../../formats/report/read/review-report.js';
import { validateReport } from '../../../../formats/report/validate/validate.js';
import {
  GENERATIONS,
  HANDOFFS,
  isReportId,
  issueFingerprint,
  issueKeyFault,
} from '../../../../formats/report/vocabulary.js';
import { readTextFile, storedPath } from '../../../../workspace/files.js';
import type { IncomingFinding } from '../../flow/model.js';
import { addReportIds } from '../../reports/items.js';
import { roundReportId } from '../round-report.js';
import { readIntake } from '../stored-intake.js';
import { type Received, type ReviewFile, reviewFault, unreviewedArea } from './received.js';

/** The rules for a review's frame. Those after them are about its items, and come as disagreements. */
const STRUCTURAL_RULE = /^R(?:\d|1[0-7])$/;

/** A canonical code-review report, valid or not. */
export function fromReport(file: ReviewFile): Received | null {
  const report = readReviewReport(file.text);
  if (!report) return null;
  const claims = [...report.findings, ...report.testGaps];
  const findings = addReportIds(claims.map(toIncoming));
  const keysHold = claims.every(
    ({ key, fingerprint }, at) => findings[at]?.key === key && issueFingerprint(key) === fingerprint,
  );
  const source = readSource(report, file, keysHold);
  const faults = listFaults(report, file.text, source !== null);
  const valid = faults.every(({ aspect }) => aspect === 'scope');
  const areas = report.uncovered.map(({ id, area, files, nextStep }) => ({
    ...unreviewedArea(area, `The review did not cover ${files || area}. ${nextStep}`),
    report_id: id,
  }));
  const settled = isTerminal(report) ? readSettled(report, file, source) : null;
  const label = /^Case (\S+?)[,:] /.exec(report.scope.description ?? '')?.[1];
  const kase = label ? findCase(file.view, label) : null;
  const known = kase && exportedFindings(kase, report);
  const linked = findings.map((finding) => {
    const earlier = settled?.get(issueFingerprint(finding.key ?? ''));
    return {
      ...finding,
      id: known?.get(finding.report_id),
      settled: earlier && { report_id: earlier.id, verdict: earlier.verdict },
    };
  });
  return {
    identity: file.identity,
    type: 'code-review report',
    name: file.name,
    kase: kase?.label,
    findings: [...linked, ...areas, ...faults],
    coverage: { scope: Object.fromEntries(Object.entries(report.scope).filter(([, value]) => value !== null)) },
    valid,
    report: source && { ...source, valid },
  };
}

/** Any one mark of generation 1 is enough, so that a damaged field cannot turn such a review into a first one. */
function isTerminal({ generation, trigger, handoff }: ReviewReport): boolean {
  return generation === 1 || !!trigger?.includes(GENERATIONS[1].trigger) || !!handoff?.includes(HANDOFFS.terminal);
}

function toIncoming({ id, severity, title, card, risk, evidence, surface, origin, key }: ReportClaim): IncomingFinding {
  const gap = id.startsWith('T');
  const cited = `${/^Look here first:\s+(.*)/m.exec(card)?.[1] ?? ''} ${surface}`.slice(0, 2000);
  const [, path = null, line] =
    /\]\((?:\.\.?\/)*([^\s():]+?)(?:#L|:)(\d+)/.exec(cited) ??
    /(?<![\w./-])([\w./-]+\.[a-z]\w*)(?::(\d+))?/i.exec(cited) ??
    [];
  return {
    report_id: id,
    kind: gap ? 'test-gap' : 'defect',
    severity: (severity?.toLowerCase() ?? 'major') as Severity,
    title,
    text: card || [surface, risk, evidence].join('\n'),
    // A word with a dot in it is taken for a file only if it comes with a line or a folder.
    path: line || path?.includes('/') ? path : null,
    line: line ? Number(line) : null,
    reviewers: [origin],
    key: issueKeyFault(gap ? 'test-gap' : 'behavior', key) ? null : key,
  };
}

/** Null if no valid resolution could name this report as its source. */
function readSource(report: ReviewReport, file: ReviewFile, keysHold: boolean): Source | null {
  const { reportId: id, chainId: chain, generation, trigger, parent } = report;
  if (!id || !chain || generation === null || trigger !== GENERATIONS[generation].trigger) return null;
  const { resolutionId, resolutionPath } = parent;
  const lineageHolds =
    generation === 1 ? isReportId('rr', resolutionId ?? '') && resolutionPath : !resolutionId && !resolutionPath;
  if (!keysHold || !lineageHolds || !isReportId('cr', id) || !isReportId('rc', chain)) return null;
  return {
    type: 'code-review report',
    id,
    chain,
    path: storedPath(file.workspace, file.name),
    recommendation: report.recommendation,
    completion: report.completion,
    fingerprint: report.scope.fingerprint,
    trigger,
    parent: resolutionId && resolutionPath ? { id: resolutionId, path: resolutionPath } : null,
    valid: null,
  };
}

function listFaults(report: ReviewReport, text: string, usable: boolean): IncomingFinding[] {
  const faults = report.disagreements.map(({ aspect, line, message }) =>
    reviewFault(aspect, message, `The report disagrees with itself at line ${line}.`),
  );
  const broken = validateReport(text).filter(({ rule }) => STRUCTURAL_RULE.test(rule));
  if (broken.length > 0 || !usable) {
    const details = broken.map(({ line, message }) => `Line ${line}: ${message}`);
    const copied = usable ? [] : ['Its ids or issue keys cannot be carried over, so a mended copy stands for it.'];
    faults.push(reviewFault('structure', 'The report is not well formed', [...details, ...copied].join('\n')));
  }
  if (report.handoff === HANDOFFS.regenerate)
    faults.push(
      reviewFault('scope', 'The report asks to be regenerated first', `Its handoff status is "${report.handoff}".`),
    );
  return faults;
}

/** Naming the parent resolution is the explicit request that a terminal review needs. */
function readSettled(
  report: ReviewReport,
  file: ReviewFile,
  source: Source | null,
): Map<string, { id: string; verdict: RulingVerdict }> {
  const { name, parentResolution, workspace } = file;
  if (parentResolution === undefined) {
    throw new GainsayError(
      'terminal-review',
      `${name} is a generation 1 review, which is terminal. If the user asks for it to be received, name its parent: --parent-resolution ${shellWord(report.parent.resolutionPath ?? 'FILE')}`,
    );
  }
  if (!source?.parent)
    throw new GainsayError(
      'bad-report',
      `${name} has damaged ids or issue keys. Run "gainsay validate" on it, and mend them.`,
    );
  const parent = readResolutionReport(readTextFile(resolve(workspace.cwd, parentResolution), parentResolution));
  if (!parent || parent.resolutionId !== source.parent.id || parent.chainId !== source.chain) {
    throw new GainsayError(
      'wrong-parent',
      `${parentResolution} is not resolution ${source.parent.id} of chain ${source.chain}, which ${name} follows.`,
    );
  }
  return parent.settled;
}

/** A report of a round, or of a review of fixes, is answered on the case's own findings. Gives their ids, by label. */
function exportedFindings({ rounds, runs, findings }: Case, report: ReviewReport): Map<string, string> | null {
  const isExported =
    rounds.some((round) => roundReportId(round) === report.reportId) ||
    runs.some(
      (run) => run.workflow === 'receive' && run.version > 3 && readIntake(run).post_review.id === report.reportId,
    );
  if (!isExported || findings.some(({ label }) => label.includes('@'))) return null;
  return new Map(findings.map(({ label, id }) => [label, id]));
}
