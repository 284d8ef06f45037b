import { requireCase } from '../cases/find-case.js';
import { GainsayError } from '../core/errors.js';
import { findingNamed } from '../core/finding.js';
import type { Channel } from '../core/run.js';
import { viewLedger } from '../ledger/view.js';
import { refuseUnconfigured } from '../review/prepare/panel.js';
import { review } from '../review/review.js';
import { selectorFor } from '../subjects/kinds.js';
import { gate } from '../verdicts/gate.js';
import { type RespondResult, respond } from '../verdicts/respond.js';
import { show } from '../views/show.js';
import { status } from '../views/status.js';
import { HOST } from '../workflows/runner/roles.js';
import { answer, next, submit } from '../workflows/runner/run.js';
import type { RunOptions } from '../workflows/runner/session.js';
import { loadConfig } from '../workspace/config.js';
import { type Context, openWorkspace, type Progress, type Workspace } from '../workspace/workspace.js';
import { outside, refuseOutside, refuseUnreadable } from './paths.js';
import type { Reply } from './reply.js';
import { gateText, respondText, reviewText } from './text/review.js';
import { casesText, caseText, findingDetailText } from './text/status.js';
import { stepReply } from './text/step.js';
import type { ArgumentsOf, Work } from './tools.js';

/** A call, and how the person's words reached it if it is an answer. No argument can set that. */
export type Order = Work & { via?: Extract<Channel, 'elicitation'> };

type Caller = Context & Pick<RunOptions, 'onRun'>;

/** Does what a tool was asked. */
export async function perform({ tool, args, via }: Order, context: Caller): Promise<Reply> {
  const workspace = openWorkspace(context);
  const hosted = { ...context, author: HOST, namesOnly: true };
  switch (tool) {
    case 'review':
      return { text: await reviewed(workspace, args, context) };
    case 'respond':
      return { text: await responded(workspace, args, context) };
    case 'status':
      return { text: await looked(workspace, args, context) };
    case 'gate':
      refuseUnreadable(workspace, [args.file]);
      return { text: gateText(await gate({ ...args, ...context }), args) };
    case 'consult': {
      const { stop_at: stopAt, max_reviews: maxReviews, ...rest } = args;
      if ((args.request ?? args.plan ?? args.resume) === undefined)
        throw new GainsayError('usage', 'Give `request`, `plan` or `resume`.');
      refuseOutside(workspace, [args.plan]);
      const { consult } = await import('../workflows/consult/command.js');
      return stepReply(await consult({ ...rest, stopAt, maxReviews, ...hosted }));
    }
    case 'consolidate': {
      const { dry_run: dryRun, ...rest } = args;
      refuseOutside(workspace, [args.spec, args.findings]);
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

async function reviewed(workspace: Workspace, args: ArgumentsOf<'review'>, context: Context): Promise<string> {
  const files = [args.file, ...(args.refs ?? [])];
  refuseUnreadable(workspace, files);
  refuseUnconfigured(await loadConfig(workspace), args);
  const feedback = outside(workspace, files).length > 0 ? 'off' : undefined;
  const scope: string[] = [];
  const onProgress = (progress: Progress): void => {
    if (progress.kind === 'note') scope.push(progress.text);
    context.onProgress?.(progress);
  };
  return reviewText(await review({ ...args, ...context, feedback, onProgress }), args, scope);
}

async function responded(workspace: Workspace, args: ArgumentsOf<'respond'>, context: Context): Promise<string> {
  const kase = requireCase(viewLedger(workspace.store), args.case);
  // One wrong label must not leave the answers half recorded.
  for (const { finding } of args.answers) findingNamed(kase, finding);
  const results: RespondResult[] = [];
  for (const one of args.answers) results.push(await respond({ case: args.case, ...one, ...context }));
  const whole = { ...(results.at(-1) as RespondResult), findings: results.flatMap(({ findings }) => findings) };
  return respondText(whole, kase.subject && selectorFor(workspace, kase.subject));
}

async function looked(
  workspace: Workspace,
  { case: name, finding }: ArgumentsOf<'status'>,
  context: Context,
): Promise<string> {
  if (name === undefined) {
    if (finding !== undefined) throw new GainsayError('usage', '`finding` needs `case`.');
    return casesText((await status(context)).cases);
  }
  if (finding === undefined) {
    const { subject } = requireCase(viewLedger(workspace.store), name);
    return caseText(await status({ ...context, case: name }), subject ? selectorFor(workspace, subject) : {});
  }
  return show({ ...context, case: name, finding })
    .findings.map(findingDetailText)
    .join('');
}
