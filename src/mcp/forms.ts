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
import type { Jobs } from './jobs.js';
import type { Reply } from './reply.js';
import { callText } from './text/terms.js';
import { type ClientRequest, waitForJob } from './wait-for-job.js';

/** A reply, with the number of forms that its call has shown so far. */
type FormReply = Reply & { forms?: number };

type QuestionReply = FormReply & Required<Pick<Reply, 'question'>>;

/** Asks the person through MCP elicitation. The client shows a form, then repeats its call with the answer. */
export interface Forms {
  /** Asks the client to show the reply's question as a form. If it cannot be shown, returns a reply for the agent. */
  show(reply: FormReply, request: ClientRequest): Reply | InputRequiredResult;
  /** Handles the repeated call. If the form was closed unanswered, the agent is asked to relay the question. */
  receive(key: string, context: ServerContext, request: ClientRequest): Promise<FormReply>;
}

const FORM = z.object({ answer: z.string().describe('A number from the list, or your own words') });

/** Clients give up on a call that asks too often; the SDK does after eight. */
const FORMS_IN_A_CALL = 6;
/** Time to record an answer, however long the person took over it. */
const AFTER_ANSWER_MS = 5000;

/** A bare `elicitation` capability means forms. */
export function supportsForms({ elicitation }: ClientCapabilities = {}): boolean {
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

export function openForms(jobs: Jobs): Forms {
  const shown = new Map<string, QuestionReply>();
  return {
    show(reply, { deadline }) {
      const { question, forms = 0 } = reply;
      if (!question) return reply;
      // A form that never came back has failed or timed out, and would again.
      const lost = [...shown].find(([, { question: one }]) => one.case === question.case && one.step === question.step);
      if (lost && shown.delete(lost[0])) return reply;
      if (forms >= FORMS_IN_A_CALL || (forms > 0 && performance.now() > deadline)) {
        const text = `The person has more to answer.\nNext: call ${callText('next', { case: question.case })}.`;
        return { ...reply, text };
      }
      const key = randomUUID();
      shown.set(key, { ...reply, question, forms: forms + 1 });
      const form = inputRequired.elicit({ message: question.markdown, requestedSchema: FORM });
      return inputRequired({ inputRequests: { form }, requestState: key });
    },
    async receive(key, { mcpReq }, request) {
      const asking = shown.get(key);
      if (!asking)
        throw new GainsayError('stale-step', 'That form is out of date, and nothing was changed. Call `next`.');
      shown.delete(key);
      const words = acceptedContent(mcpReq.inputResponses, 'form', FORM)?.answer;
      if (words?.trim()) return recordAnswer(jobs, asking, words, request);
      const { question: _, ...relayed } = asking;
      return relayed;
    },
  };
}

/** If the workflow refuses the answer, the question is asked again with the reason on top. */
async function recordAnswer(
  jobs: Jobs,
  asking: QuestionReply,
  text: string,
  request: ClientRequest,
): Promise<FormReply> {
  const { markdown, ...at } = asking.question;
  const job = jobs.start({ tool: 'answer', args: { ...at, text }, via: 'elicitation' });
  const deadline = Math.max(request.deadline, performance.now() + AFTER_ANSWER_MS);
  const reply = await waitForJob(job, { ...request, deadline });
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
