import type { Assessment, Chain, Ruling } from './answers.js';
import { isUnrated, type ReceivedFinding } from './model.js';

/* The light path, for a rename or a rewording. The author names the code and the change, and code fills in the rest. */

const NO_BEHAVIOUR = 'Checked: none - the request changes no behaviour';

/** The assessment with a chain and a ruling for each small request, so that every other rule applies to them too. */
export function withSmallRequests(assessment: Assessment): Assessment {
  const { chains, rulings, small_requests: requests } = assessment;
  return {
    ...assessment,
    chains: [...chains, ...requests.map(toChain)],
    rulings: [...rulings, ...requests.map(toRuling)],
  };
}

export function onlySmallFindings({ small_requests: requests }: Assessment, findings: ReceivedFinding[]): string[] {
  return findings
    .filter((one) => requests.some(({ finding }) => finding === one.label) && !mayBeSmall(one))
    .map(({ label }) => `${label} is no small request. Give it a chain and a ruling.`);
}

function mayBeSmall(finding: ReceivedFinding): boolean {
  const { kind, severity, needs_person, reproduction } = finding;
  return kind === 'defect' && (severity === 'minor' || isUnrated(finding)) && !needs_person && !reproduction;
}

type SmallRequest = Assessment['small_requests'][number];

function toChain({ finding, citation, expected }: SmallRequest): Chain {
  return {
    findings: [finding],
    trigger: `Someone reads ${citation.path}`,
    guards: NO_BEHAVIOUR,
    propagation: NO_BEHAVIOUR,
    failure_semantics: NO_BEHAVIOUR,
    effect: 'A name or a wording that the reviewer asks to have changed',
    basis: { kind: 'requirement', evidence: `The reviewer's request: ${expected}`, citation: null },
    citations: [citation],
    security_critical: false,
    gap: null,
  };
}

function toRuling({ finding, files, expected }: SmallRequest): Ruling {
  return {
    finding,
    verdict: 'Confirmed',
    action: 'Fix required',
    severity: 'minor',
    evidence: 'A small request, which changes no behaviour.',
    next: null,
    duplicate_of: null,
    reopen: null,
    challenge: null,
    fix: { files, test_files: [], expected, risks: 'A use that is missed', command: null },
  };
}
