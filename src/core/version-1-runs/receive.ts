import type { Disposition } from '../answer.js';
import type { Case } from '../case.js';
import { inline } from '../markdown.js';
import type { Ending } from '../run.js';
import { type OldStep, results, setQuestion } from './steps.js';

type OldItem = { id: string; title: string; severity: string | null; path: string | null };

interface ReceiveInput {
  items: OldItem[];
  notes: string | null;
  findings: Record<string, string>;
  foreign_ids: Record<string, string>;
  settled: Record<string, unknown>;
  for_person: string[];
  fix: boolean;
  start: { head: string | null };
  source: { path: string };
  resolution: { path: string };
  post_review: { path: string };
}

interface OldRuling {
  item: string;
  verdict: string;
  action: string;
  next: string | null;
  reopen: unknown;
  challenge: unknown;
  fix: { files: string[]; test_files: string[] } | null;
}

interface OldChain {
  items: string[];
  basis: { kind: string; citation: { path: string } | null };
  citations: { path: string }[];
}

interface OldSurvey {
  state: { head: string | null };
  changed: string[];
  git: { disturbed: string[]; leaked: string[] };
}

/** An item with the id of its finding, and the author's last ruling on it. */
type RuledItem = OldItem & { finding: string; ruling: OldRuling };

const DISMISSALS = ['Disproved', 'Intentional', 'Stale', 'Duplicate'];

export function readReceive(input: ReceiveInput, steps: OldStep[], kase: Case, run: string): Ending | null {
  const items = ruledItems(input, steps, kase);
  const waiting = items.filter((item) => needsPerson(item, input, steps));
  for (const step of steps) {
    const item = step.name === 'settle' && waiting.shift();
    if (item) {
      const { verdict, action } = item.ruling;
      const options = [
        ['leave-open', 'Leave it open'],
        ['accept', `Accept the ruling: ${verdict}, ${action.toLowerCase()}`],
      ];
      const title = `Is ${item.id}, "${inline(item.title)}", rightly ruled ${verdict}?`;
      if (setQuestion(step, title, options, `${item.finding} ${verdict} ${action}`) !== 'accept')
        item.ruling = { ...item.ruling, fix: null };
    } else if (step.name === 'approve-command') {
      setQuestion(step, 'May Gainsay run this command to verify the fixes?', [
        ['skip', 'Do not run it'],
        ['run', 'Run it'],
      ]);
    }
  }

  const [answered, saved] = steps.slice(-2);
  if (answered?.name !== 'answer-findings' || saved?.name !== 'save-report') return null;
  const answers = dispositionsAt(kase, run, answered.id);
  const reported = items.map(({ id, finding, title, severity, ruling: { challenge, next } }, index) => {
    const { workflow: _, item: __, text: ___, ...disposition } = answers.get(finding) as ReceiveDisposition;
    const label = (answered.result as string[])[index];
    const foreign_id = input.foreign_ids[id] ?? null;
    return { id, finding: label, foreign_id, title, severity, ...disposition, challenge, next };
  });
  const isDone = ({ verdict, implementation }: (typeof reported)[number]): boolean =>
    DISMISSALS.includes(verdict) || implementation === 'Verified';
  const incident = results<{ incident: { what: string } | null }>(steps, 'inspect').at(-1)?.incident;
  const isBlocked = incident || (reported.some((one) => one.implementation === 'Blocked') && !reported.some(isDone));
  const isResolved = reported.every(isDone) && !hasObstacle(input, steps, items);
  const status = isBlocked ? 'Blocked' : isResolved ? 'Resolved' : 'Partially resolved';
  const lines = reported.map(
    (one) => `- ${one.id} ${inline(one.title)}\n  ${one.verdict}, ${one.implementation.toLowerCase()}.`,
  );
  const pointer = `\nThe whole resolution, with any remaining risks: ${inline(input.resolution.path)}`;
  return {
    ok: status === 'Resolved',
    text: [`**${status}.**`, ...lines, pointer].join('\n'),
    data: {
      status,
      source_report: input.source.path,
      resolution_report: input.resolution.path,
      post_review_report: results(steps, 'post-review').length > 0 ? input.post_review.path : null,
      items: reported,
      residual_risks: null,
    },
  };
}

function ruledItems(input: ReceiveInput, steps: OldStep[], kase: Case): RuledItem[] {
  const findings = { ...input.findings, ...results<Record<string, string>>(steps, 'file-items')[0] };
  const claims = new Map(kase.findings.map(({ id, claims: [first] }) => [id, first]));
  // Items that the author drew from free text are stored only as findings.
  const items =
    input.notes === null
      ? input.items
      : Object.entries(findings).map(([id, finding]) => ({ ...claims.get(finding), id }) as OldItem);
  const judged = results<{ rulings: OldRuling[] }>(steps, 'judge', 'reconsider').flatMap(({ rulings }) => rulings);
  const rulings = new Map(judged.map((ruling) => [ruling.item, ruling]));
  return items.flatMap((item) => {
    const ruling = rulings.get(item.id);
    return ruling ? { ...item, finding: findings[item.id] ?? '', ruling } : [];
  });
}

function needsPerson({ id, path, ruling }: RuledItem, input: ReceiveInput, steps: OldStep[]): boolean {
  if ((input.settled[id] && !ruling.reopen) || !(DISMISSALS.includes(ruling.verdict) || ruling.fix)) return false;
  const isObjectedTo = results<{ opinions: { item: string; challenge_holds: boolean }[] }>(steps, 'contest').some(
    ({ opinions }) => opinions.some(({ item, challenge_holds }) => item === id && !challenge_holds),
  );
  const lacksIntent = ({ items, basis: { kind, citation }, citations }: OldChain): boolean => {
    if (!items.includes(id)) return false;
    if (!citation || kind === 'hard-invariant') return true;
    const accused = path === null ? citations.map((one) => one.path) : [path];
    return accused.includes(citation.path) && !/\.(?:md|rst|adoc|txt)$/i.test(citation.path);
  };
  const isUnwritten =
    ruling.verdict === 'Intentional' &&
    results<{ chains: OldChain[] }>(steps, 'trace').some(({ chains }) => chains.some(lacksIntent));
  return (isObjectedTo && !!ruling.challenge) || isUnwritten || input.for_person.includes(id);
}

type ReceiveDisposition = Extract<Disposition, { workflow: 'receive' }>;

/** Each finding's latest answer from `receive` when the step was recorded. */
function dispositionsAt({ events }: Case, run: string, step: string): Map<string, ReceiveDisposition> {
  const answers = new Map<string, ReceiveDisposition>();
  for (const event of events) {
    if (event.type === 'step.completed' && event.run === run && event.step === step) break;
    if (event.type === 'finding.answered' && event.disposition.workflow === 'receive')
      answers.set(event.finding, event.disposition);
  }
  return answers;
}

/** Findings against the fixes, a disturbed index or HEAD, or changes that no fix owned. */
function hasObstacle(input: ReceiveInput, steps: OldStep[], items: RuledItem[]): boolean {
  const { state, changed, git } = results<OldSurvey>(steps, 'survey')[0] as OldSurvey;
  const owned = items.flatMap(({ ruling: { fix } }) => (input.fix && fix ? [...fix.files, ...fix.test_files] : []));
  const created = results<{ created: string[] }>(steps, 'run-checks').flatMap((checks) => checks.created);
  return (
    Object.keys(results<object>(steps, 'file-items')[1] ?? {}).length > 0 ||
    state.head !== input.start.head ||
    git.disturbed.length > 0 ||
    git.leaked.some((path) => owned.includes(path)) ||
    changed.some((path) => !owned.includes(path) && !created.includes(path))
  );
}
