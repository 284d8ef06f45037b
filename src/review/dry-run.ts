import { type SubjectView, subjectView } from '../core/public-views.js';
import type { LeftOut } from '../subjects/rules/left-out.js';
import { withScratch } from '../workspace/scratch.js';
import { openWorkspace } from '../workspace/workspace.js';
import { splitIntoParts } from './packet/packet.js';
import { prepareReview, type ReviewOptions } from './prepare/prepare-review.js';
import { estimatedTokens, planRound, wholeContent } from './round/plan.js';

export interface DryRun {
  case: string;
  dry_run: true;
  subject: SubjectView;
  panel: { reviewer: string; backend: string; calls: number; bytes: number; incremental: boolean }[];
  calls: number;
  estimated_tokens: number;
  prompt: string;
  /** Each different packet once, with the reviewers that get it. */
  packets: { reviewers: string[]; bytes: number; text: string }[];
  left_out: LeftOut[];
  untracked: string[];
  rules: string[];
}

/** What `review` would send, and to whom. Nobody is called, and nothing is written. */
export async function dryRun(options: ReviewOptions): Promise<DryRun> {
  const workspace = openWorkspace(options);
  return withScratch(workspace, async (scratch) => {
    const { kase, request } = await prepareReview(workspace, options, scratch, false);
    const plan = planRound(workspace, kase, request);
    const packets = new Map<string, string[]>();
    for (const { model, packet } of plan.calls) packets.set(packet, [...(packets.get(packet) ?? []), model.name]);
    // With no call to make, the packet is still worth seeing, or handing to a model oneself.
    if (packets.size === 0) packets.set(splitIntoParts(wholeContent(kase, request), Infinity)?.[0]?.packet ?? '', []);
    return {
      case: kase.label,
      dry_run: true,
      subject: subjectView(request.material.subject),
      panel: plan.start.panel.map(({ name, backend, since }) => {
        const calls = plan.calls.filter(({ model }) => model.name === name);
        const bytes = calls.reduce((sum, { packet }) => sum + Buffer.byteLength(packet), 0);
        return { reviewer: name, backend, calls: calls.length, bytes, incremental: since !== null };
      }),
      calls: plan.calls.length,
      estimated_tokens: estimatedTokens(plan, request.prompt),
      prompt: request.prompt,
      packets: [...packets].map(([text, reviewers]) => ({ reviewers, bytes: Buffer.byteLength(text), text })),
      left_out: request.material.leftOut,
      untracked: request.material.untracked,
      rules: request.briefing?.rules.map(({ path }) => path) ?? [],
    };
  });
}
