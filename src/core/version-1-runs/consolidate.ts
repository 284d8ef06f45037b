import { inline } from '../markdown.js';
import type { Ending } from '../run.js';
import { oneLine } from '../text.js';
import { type OldAnswer, type OldStep, results, setQuestion } from './steps.js';

interface OldFinding {
  id: string;
  title: string;
  severity: string;
  ratings: { severity: string }[];
}

interface ConsolidateInput {
  in_session: boolean;
  spec: { path: string };
  agenda: { findings: OldFinding[]; questions: { id: string; text: string }[] };
  recheck: boolean;
  dry_run: boolean;
  earlier: { settlements: { outcome: string; severity?: string }[] } | null;
}

interface OldFrame {
  questions: { id: string; topic: string; options: { answer: string; detail: string }[] }[];
  severities: { id: string; recommend: string }[];
}

type OldProposal = { findings: { id: string; consistency: string }[] };
type OldObjection = { kind: string; change: string };

const SEVERITIES = [
  ['P1', 'P1 — stops a merge', 'blocker'],
  ['P2', 'P2 — worth fixing', 'major'],
  ['P3', 'P3 — optional', 'minor'],
];
const DELEGATE = ['delegate', "You pick what's best — take the recommendation, noted as delegated"];
const NONE = ['none', 'None of these — stop, and leave the spec as it is'];
const DEFER = ['defer', 'Defer it — the failure stays possible'];
const INTEGRATE = ['integrate', 'Integrate it — the fix prevails over what it conflicts with'];
const TAKE_OUT = ['take-out', 'Take it out — the edits are revised and checked again'];
const KEEP = ['keep', 'Keep it — it goes into the spec'];
const DELEGATES = /^you (?:pick|decide|choose)(?: what['’]?s best)?[.!]?$/i;
const REJECTS =
  /^(?:none of (?:these|them|the above|the options)|(?:i )?reject (?:all|them all|(?:all|every) options?)|abort|stop|cancel)[.!]?$/i;

export function readConsolidate(input: ConsolidateInput, steps: OldStep[]): Ending | null {
  const findings = readFramedQuestions(input, steps);
  const isSettled = readRevisions(input, findings, steps);
  const path = inline(input.spec.path);
  const last = steps.at(-1);
  const answer = last?.actor.kind === 'person' ? (last.result as OldAnswer) : null;

  const judged = results<OldProposal>(steps, 'integrate').at(-1)?.findings ?? [];
  const settlements =
    input.earlier?.settlements ??
    findings.map(({ id, severity }) => {
      const isIntegrated = judged.some((one) => one.id === id && one.consistency === 'new-how');
      return { severity, outcome: isIntegrated ? 'integrated' : 'deferred' };
    });
  const [p1, p2, p3] = SEVERITIES.map(
    ([id]) => settlements.filter(({ outcome, severity }) => outcome === 'integrated' && severity === id).length,
  );
  const deferred = settlements.filter((one) => one.outcome === 'deferred').length;
  const counts = { integrated: { p1, p2, p3 }, deferred };
  const summary = `Integrated: ${p1} P1, ${p2} P2, ${p3} P3\nDeferred: ${deferred}`;

  if (answer && last?.name === 'next') {
    const start = ['work', input.in_session ? 'Start /work' : 'Start work'];
    const next = setQuestion(last, 'Spec consolidated and ready. What next?', [start, ['done', 'Done for now']]);
    const said = next ? '' : ` Next, in the user's words: ${inline(answer.words)}`;
    const text = `${path} is ready for work.${said}\n\n${summary}`;
    return { ok: true, text, data: { outcome: 'refined', ...counts, next: next ?? 'other' } };
  }
  if (answer && (answer.choice === last?.question?.options.length || REJECTS.test(answer.words.trim()))) {
    const text = `Consolidation stopped, because you rejected every option. ${path} was not changed.`;
    return { ok: false, text, data: { outcome: 'aborted' } };
  }
  if (!input.dry_run || !isSettled) return null;
  const text = `Dry run, nothing written — ${path}\n${summary}\n\nAn earlier version of Gainsay made this preview, so a real run starts afresh.`;
  return { ok: true, text, data: { outcome: 'previewed', ...counts } };
}

/** The open questions and the conflicts of severity. Gives the findings with the severities that were chosen. */
function readFramedQuestions({ agenda }: ConsolidateInput, steps: OldStep[]): OldFinding[] {
  const [frame] = results<OldFrame>(steps, 'frame');
  const questions = [...agenda.questions];
  const findings = agenda.findings.map((finding): OldFinding => ({ ...finding, ratings: [] }));
  const conflicts = agenda.findings.filter(({ ratings }) => new Set(ratings.map((one) => one.severity)).size > 1);
  for (const step of steps) {
    const [conflict] = conflicts;
    const question = step.name === 'question' && questions.shift();
    if (question) {
      const { topic = '', options = [] } = frame?.questions.find(({ id }) => id === question.id) ?? {};
      const offered = options.map((one) => [`proposed:${one.answer}`, `${inline(one.answer)} — ${inline(one.detail)}`]);
      setQuestion(step, `${inline(topic)}: ${inline(question.text)}`, [...offered, DELEGATE, NONE], question.text);
    } else if (step.name === 'severity' && conflict) {
      const recommended = frame?.severities.find(({ id }) => id === conflict.id)?.recommend;
      const offered = SEVERITIES.toSorted(([a], [b]) => Number(b === recommended) - Number(a === recommended));
      const title = `Severity: how serious is "${inline(conflict.title)}"?`;
      const option = setQuestion(step, title, [...offered, DELEGATE, NONE], conflict.title);
      const words = (step.result as OldAnswer).words.trim();
      const isDelegated = option === 'delegate' || DELEGATES.test(words);
      const stated = SEVERITIES.find(
        ([id, , word]) => id === option || new RegExp(`^(?:${id}|${word})\\b`, 'i').test(words),
      );
      const severity = isDelegated ? recommended : stated?.[0];
      // An answer that named no severity was followed by the same question.
      if (!severity) continue;
      // The reviewers' ratings still count where the person left the choice to the author.
      const ratings = isDelegated ? conflict.ratings : [];
      findings[agenda.findings.indexOf(conflict)] = { ...conflict, severity, ratings };
      conflicts.shift();
    }
  }
  return findings;
}

/** The questions about each proposal. True if the last proposal left nothing to ask, check or revise. */
function readRevisions(
  { agenda, earlier, recheck }: ConsolidateInput,
  findings: OldFinding[],
  steps: OldStep[],
): boolean {
  const [deferred, kept] = [new Set<string>(), new Set<string>()];
  let [deferrals, concerns] = [[] as OldFinding[], [] as OldObjection[]];
  let needsProposal = !earlier && agenda.findings.length + agenda.questions.length > 0;
  let needsRecheck = false;
  for (const step of steps) {
    const finding = step.name === 'deferral' && deferrals.shift();
    const concern = step.name === 'concern' && concerns.shift();
    if (step.name === 'integrate') {
      [needsProposal, needsRecheck] = [false, recheck];
      deferrals = findings.filter((one) => !deferred.has(one.id) && needsConsent(one, step.result as OldProposal));
    } else if (step.name === 'recheck') {
      needsRecheck = false;
      concerns = (step.result as { concerns: OldObjection[] }).concerns;
    } else if (finding) {
      const title = `Deferral: may the ${finding.severity} finding "${inline(finding.title)}" be left out?`;
      if (setQuestion(step, title, [DEFER, INTEGRATE, NONE], finding.title) === 'defer') deferred.add(finding.id);
      else needsProposal = true;
    } else if (concern) {
      const title = `Recheck: should a change that ${concern.kind} your request be taken out?`;
      const change = oneLine(concern.change);
      if (setQuestion(step, title, [TAKE_OUT, KEEP, NONE], change) === 'keep') kept.add(change);
      else needsProposal = true;
    }
    concerns = concerns.filter(({ change }) => !kept.has(oneLine(change)));
  }
  return !needsProposal && !needsRecheck && deferrals.length + concerns.length === 0;
}

function needsConsent(finding: OldFinding, proposal: OldProposal): boolean {
  const consistency = proposal.findings.find(({ id }) => id === finding.id)?.consistency;
  const isP1 = [finding, ...finding.ratings].some(({ severity }) => severity === 'P1');
  return consistency === 'not-actionable' || (isP1 && consistency !== 'new-how');
}
