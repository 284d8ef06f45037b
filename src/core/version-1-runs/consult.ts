import { fenced, inline } from '../markdown.js';
import type { Ending } from '../run.js';
import { documentDigest } from '../subject.js';
import { shellWord } from '../text.js';
import { type OldAnswer, type OldStep, results, setQuestion } from './steps.js';

interface OldReview {
  rating: number;
  verdict: string;
  comments: { title: string }[];
  provenance?: { digest: string } | null;
}

interface ConsultInput {
  folder: string;
  territory: string;
  target: number | string;
  plan: string | null;
  inquiry: { title: string; options: string[] } | null;
  reviews: OldReview[];
  applied: { id: string; title: string; how: string }[];
  stop: string | null;
}

type Inquired = { question: { question: string; options: string[] } | null };

/** The number of "Exit without handoff." in each question that had it. */
const EXIT_OPTION: Record<string, number> = { references: 3, retry: 2, decision: 3, limit: 4 };
const EXITS = /^(?:exit|quit)(?: without(?: a)? hand-?off)?[.!]?$/i;

/** Only the author's own questions are worked out, since `consultation.md` lists every question with its answer. */
export function readConsult(input: ConsultInput, steps: OldStep[]): Ending | null {
  let { inquiry } = input;
  for (const step of steps) {
    const question = step.name === 'inquire' && (step.result as Inquired).question;
    if (question) inquiry = { title: inline(question.question), options: question.options.map(inline) };
    if (step.name !== 'question' || !inquiry) continue;
    const options = inquiry.options.map((text) => [`proposed:${text}`, text]);
    setQuestion(step, inquiry.title, options, inquiry.title);
  }

  const answers = listAnswers(steps);
  const last = answers.at(-1);
  if (last && (EXITS.test(last.words.trim()) || last.choice === EXIT_OPTION[last.name])) {
    const resume = fenced(`gainsay consult --resume ${shellWord(input.folder)}`, 'sh');
    const text = `You exited, so there is no handoff. Everything is kept. To go on:\n\n${resume}`;
    return { ok: false, text, data: { stop_reason: 'exited', handoff: null } };
  }
  // The target may have been changed in words, which only the workflow could read.
  const isRetargeted = answers.some(
    ({ name, words }) => name === 'setting' || /stop[ -](?:at|when)|target/i.test(words),
  );
  return readHandoff(input, steps, isRetargeted ? null : input.target);
}

function listAnswers(steps: OldStep[]): (OldAnswer & { name: string })[] {
  return steps.flatMap(({ actor, name, result }) =>
    actor.kind === 'person' ? { name, ...(result as OldAnswer) } : [],
  );
}

function readHandoff(input: ConsultInput, steps: OldStep[], target: ConsultInput['target'] | null): Ending | null {
  const reviewIn = ({ name, result }: OldStep) =>
    (name === 'runPanel' && (result as { review: OldReview | null }).review) || [];
  const own = steps.flatMap(reviewIn);
  const reviews = [...input.reviews, ...own];
  const latest = reviews.at(-1);
  const since = steps.slice(steps.findLastIndex((step) => reviewIn(step) === latest) + 1);
  const closing = listAnswers(since).findLast(({ name }) => name !== 'replace');
  const acceptOption = { decision: 2, limit: (latest?.rating ?? 0) >= 4 ? 1 : 3 }[closing?.name ?? ''];
  const isAccepted = closing !== undefined && closing.choice === acceptOption;

  // A plan whose reviews were all made before Gainsay took it over had no round to publish.
  const hasRound = own.length > 0 || !!latest?.provenance;
  const names = steps.map(({ name }) => name).join();
  const hasEnded = hasRound
    ? names.endsWith('publishRound')
    : isAccepted && /(?:savePlan|limit,findEdit),findEdit,findEdit$/.test(names);
  if (!hasEnded) return null;

  const wasAccepted = own.length === 0 && !closing && input.stop === 'risk-accepted';
  const met = latest?.verdict === 'APPROVED' ? 'approved' : 'target-met';
  const stop = isAccepted || wasAccepted ? 'risk-accepted' : met;
  const comments = reviews.flatMap((review) => review.comments);
  const applied = results<{ applied: { id: string; how: string }[] }>(since, 'revise')
    .flatMap((revision) => revision.applied)
    .map(({ id, how }) => ({ id, title: comments[Number(id.slice(1)) - 1]?.title ?? '', how }));
  const isChanged = since.some(({ name, result }) => name === 'savePlan' || (name === 'findEdit' && result !== null));
  const isReviewed = !isChanged && (own.length > 0 || latest?.provenance?.digest === documentDigest(input.plan ?? ''));
  const plan = `${input.folder}/plan.md`;
  const prompt = [
    `Implement the plan at ${plan}\n`,
    'Read all of it first, and the files that it names under references/ in the same folder.',
    `The work belongs in ${input.territory}`,
    "The plan's decisions are the client's: do not reopen them. If it cannot be built as written, stop and ask.\n",
    `- Achieved rating: ${latest ? `${latest.rating}/5 (${latest.verdict})` : 'not recorded'}`,
    `- Stop reason: ${stop}`,
    `- Final correction pass: ${isReviewed ? 'none was made' : 'intentionally not re-reviewed'}`,
  ].join('\n');
  return {
    ok: true,
    text: `## Handoff\n\n\`consultation.md\`, beside the plan, has every review and answer. Give this prompt to the builder:\n\n${fenced(prompt)}`,
    data: {
      plan,
      rating: latest?.rating ?? null,
      target,
      stop_reason: stop,
      applied_comments: [...(own.length > 0 ? [] : input.applied), ...applied],
      final_plan_reviewed: isReviewed,
      handoff: prompt,
    },
  };
}
