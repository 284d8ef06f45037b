import { requireCase } from '../cases/find-case.js';
import { findingDetailText } from '../cli/text/finding-detail.js';
import { caseText, consultationsText } from '../cli/text/status.js';
import { GainsayError } from '../core/errors.js';
import { lines, oneLine, paragraphs } from '../core/text.js';
import { viewLedger } from '../ledger/view.js';
import { refuseUnconfigured } from '../review/prepare/panel.js';
import { selectorFor } from '../subjects/kinds.js';
import { listNamedPaths } from '../subjects/select.js';
import { gate } from '../verdicts/gate.js';
import { respond } from '../verdicts/respond.js';
import { show } from '../views/show.js';
import { status } from '../views/status.js';
import { reviewAndProve } from '../workflows/prove/review-and-prove.js';
import { HOST } from '../workflows/runner/roles.js';
import { answer, next, submit } from '../workflows/runner/run.js';
import type { RunOptions } from '../workflows/runner/session.js';
import { loadConfig } from '../workspace/config.js';
import { type Context, openWorkspace, type Progress, type Workspace } from '../workspace/workspace.js';
import { outside, refuseOutside, refuseUnreadable } from './paths.js';
import type { Reply } from './reply.js';
import { AGENT_LIMITS, gateText, recentCasesText, reviewText } from './text/results.js';
import { stepReply } from './text/step.js';
import { nextCallText } from './text/terms.js';
import type { JobCall, ToolArguments } from './tools.js';

/** Runs one tool call, in a worker process. */
export async function perform(
  { tool, args, via }: JobCall,
  context: Context & Pick<RunOptions, 'onRun'>,
): Promise<Reply> {
  const workspace = openWorkspace(context);
  const hosted = { ...context, author: HOST, namesOnly: true };
  switch (tool) {
    case 'review':
      return { text: await runReview(workspace, args, context) };
    case 'prove': {
      const { prove } = await import('../workflows/prove/command.js');
      return stepReply(await prove({ ...args, ...hosted }));
    }
    case 'respond':
      return { text: await answerFindings(workspace, args, context) };
    case 'status':
      return { text: await readStatus(workspace, args, context) };
    case 'gate':
      refuseUnreadable(workspace, listNamedPaths(args));
      return { text: gateText(await gate({ ...args, ...context }), args) };
    case 'consult': {
      const { stop_at: stopAt, max_reviews: maxReviews, ...rest } = args;
      if ((args.request ?? args.plan ?? args.resume) === undefined)
        throw new GainsayError('usage', 'Give `request`, `plan` or `resume`.');
      refuseOutside(workspace, [args.plan, args.save]);
      const { consult } = await import('../workflows/consult/command.js');
      return stepReply(await consult({ ...rest, stopAt, maxReviews, ...hosted }));
    }
    case 'consolidate': {
      const { dry_run: dryRun, ...rest } = args;
      refuseOutside(workspace, [args.spec, ...(args.files ?? []), args.findings]);
      const { consolidate } = await import('../workflows/consolidate/command.js');
      return stepReply(await consolidate({ ...rest, dryRun, ...hosted }));
    }
    case 'receive': {
      const { parent_resolution: parentResolution, ...rest } = args;
      refuseUnreadable(workspace, [args.source, parentResolution]);
      const { receive } = await import('../workflows/receive/command.js');
      return stepReply(await receive({ ...rest, parentResolution, ...hosted }));
    }
    case 'next':
      return stepReply(await next({ ...args, ...hosted }));
    case 'submit':
      return stepReply(await submit({ ...args, ...hosted }));
    case 'answer':
      return stepReply(await answer({ ...args, via: via ?? 'relayed', ...hosted }));
  }
}

async function runReview(workspace: Workspace, args: ToolArguments<'review'>, context: Context): Promise<string> {
  const files = [...listNamedPaths(args), ...(args.refs ?? []), ...[args.against].flat()];
  refuseUnreadable(workspace, files);
  refuseUnconfigured(await loadConfig(workspace), args);
  const feedback = outside(workspace, files).length > 0 ? 'off' : undefined;
  const scope: string[] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.kind === 'note') scope.push(progress.text);
    context.onProgress?.(progress);
  };
  const result = await reviewAndProve({ ...args, ...context, feedback, onProgress, author: HOST, namesOnly: true });
  return paragraphs(
    reviewText(result.proving ? { ...result, next: null } : result, args, scope),
    result.proving && stepReply(result.proving).text,
  );
}

async function answerFindings(workspace: Workspace, args: ToolArguments<'respond'>, context: Context): Promise<string> {
  const { case: name, findings, open, next: step } = await respond({ ...args, ...context });
  return lines(
    `Recorded in case ${oneLine(name)}: ${findings.map(({ id, state }) => `${id} ${state}`).join(', ')}.`,
    open.length > 0 && `Still open: ${open.join(', ')}.`,
    nextCallText(step, reviewArguments(workspace, name)),
  );
}

async function readStatus(workspace: Workspace, args: ToolArguments<'status'>, context: Context): Promise<string> {
  const { case: name, finding } = args;
  if (name === undefined) {
    if (finding !== undefined) throw new GainsayError('usage', '`finding` needs `case`.');
    const { cases, consultations } = await status(context);
    return paragraphs(recentCasesText(cases), consultationsText(consultations));
  }
  if (finding !== undefined) {
    const { findings } = await show({ ...context, case: name, finding });
    return lines(...findings.map(findingDetailText));
  }
  const result = await status({ ...context, case: name });
  return paragraphs(caseText(result, AGENT_LIMITS), nextCallText(result.next, reviewArguments(workspace, name)));
}

/** The arguments with which `review` would choose a case's subject again. */
function reviewArguments(workspace: Workspace, name: string): object {
  const { subject } = requireCase(viewLedger(workspace.store), name);
  return subject ? selectorFor(workspace, subject) : {};
}
