import { randomUUID } from 'node:crypto';
import {
  acceptedContent,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  type ServerContext,
} from '@modelcontextprotocol/server';
import * as z from 'zod';
import { GainsayError } from '../core/errors.js';
import { attend, type Visit } from './attend.js';
import type { Jobs } from './jobs.js';
import type { Reply } from './reply.js';
import { callText } from './text/terms.js';

/** A reply, and how many forms the call that it ends has shown. */
type Turn = Reply & { forms?: number };

type Asking = Turn & Required<Pick<Reply, 'question'>>;

/** Questions that go straight to the person. For a client of an older protocol the SDK does the calling again. */
export interface Forms {
  /** Has the client show the turn's question and call again, or gives the reply that the agent gets instead. */
  show(turn: Turn, visit: Visit): Reply | InputRequiredResult;
  /** What follows when the client calls again. With no answer, the question falls to the agent. */
  take(key: string, context: ServerContext, visit: Visit): Promise<Turn>;
}

const FORM = z.object({ answer: z.string().describe('A number from the list, or your own words') });

/** Clients give up on a call that asks too often; the SDK does after eight. */
const FORMS_IN_A_CALL = 6;
/** Time to record an answer, however long the person took over it. */
const AFTER_ANSWER_MS = 5000;

/** A bare `elicitation` capability means forms. */
export function takesForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

export function openForms(jobs: Jobs): Forms {
  const shown = new Map<string, Asking>();
  return {
    show(turn, { deadline }) {
      const { question, forms = 0 } = turn;
      if (!question) return turn;
      // A form that never came back has failed or timed out, and would again.
      const lost = [...shown].find(([, { question: one }]) => one.case === question.case && one.step === question.step);
      if (lost && shown.delete(lost[0])) return turn;
      if (forms >= FORMS_IN_A_CALL || (forms > 0 && performance.now() > deadline)) {
        const text = `The person has more to answer.\nNext: call ${callText('next', { case: question.case })}.`;
        return { ...turn, text };
      }
      const key = randomUUID();
      shown.set(key, { ...turn, question, forms: forms + 1 });
      const form = inputRequired.elicit({ message: question.markdown, requestedSchema: FORM });
      return inputRequired({ inputRequests: { form }, requestState: key });
    },
    async take(key, { mcpReq }, visit) {
      const asking = shown.get(key);
      if (!asking)
        throw new GainsayError('stale-step', 'That form is out of date, and nothing was changed. Call `next`.');
      shown.delete(key);
      const words = acceptedContent(mcpReq.inputResponses, 'form', FORM)?.answer;
      if (words?.trim()) return answered(jobs, asking, words, visit);
      const { question: _, ...relayed } = asking;
      return relayed;
    },
  };
}

/** Words that do not answer the question put it again, under the reason. */
async function answered(jobs: Jobs, asking: Asking, text: string, visit: Visit): Promise<Turn> {
  const { markdown, ...at } = asking.question;
  const job = jobs.take({ tool: 'answer', args: { ...at, text }, via: 'elicitation' });
  const deadline = Math.max(visit.deadline, performance.now() + AFTER_ANSWER_MS);
  const reply = await attend(job, { ...visit, deadline });
  if (reply.error?.code === 'bad-answer') {
    const reason = `${reply.error.message}\n\n`;
    return { ...asking, question: { ...at, markdown: reason + markdown.replace(reason, '') } };
  }
  const told = reply.error ? [] : [`(The person answered step ${at.step} directly, in a form.)`];
  return {
    ...reply,
    preface: [...(asking.preface ?? []), ...told, ...(reply.preface ?? [])],
    forms: asking.forms ?? 0,
  };
}
