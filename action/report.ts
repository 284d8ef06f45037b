import type { Severity } from '../src/core/review.js';
import type { ReviewResult } from '../src/review/result.js';
import type { GateResult } from '../src/verdicts/gate.js';
import { exportCase } from '../src/views/export/export.js';
import { exporter as markdown } from '../src/views/export/markdown.js';
import { status } from '../src/views/status.js';
import type { Clone } from './clone.js';
import type { Change } from './inputs.js';
import { annotate, type Level, setOutputs, summarize } from './runner.js';

/** What the job found for one pull request. */
export interface Checked {
  change: Change;
  gate: GateResult;
  /** Null if this job held no round. */
  round: ReviewResult | null;
}

const LEVELS: Record<Severity, Level> = { blocker: 'error', major: 'error', minor: 'warning', question: 'notice' };

/** Writes the annotations, the job's summary and the outputs. Gives the case, if there is one. */
export async function report(clone: Clone, checked: Checked): Promise<string | null> {
  const { change, gate, round } = checked;
  const name = round?.case ?? gate.case;
  const text = describe(checked);
  annotate(gate.open ? 'notice' : 'error', text);
  // Lines of another revision would point at the wrong code.
  const findings = name && gate.state !== 'edited' ? (await status({ ...clone, case: name })).findings : [];
  for (const { id, title, why, severity, grounding, path, line } of findings.filter(({ state }) => state === 'open')) {
    const place: Record<string, string | number | null> = grounding === 'missing' ? {} : { file: path, line };
    annotate(gate.open ? 'notice' : LEVELS[severity], why || title, { title: `${id}: ${title}`, ...place });
  }
  const details = name && (await exportCase(markdown, { ...clone, case: name })).text;
  summarize(`the gate is ${gate.open ? 'open' : 'closed'}`, text, details ?? '');
  setOutputs({ result: round?.outcome ?? gate.state, gate: gate.state, case: name, head: change.head });
  return name;
}

function describe({ change, gate, round }: Checked): string {
  const { message, changed, in_the_way, next } = gate;
  const lines = [
    `Pull request ${change.number}: ${message}`,
    ...changed,
    ...(round?.reviews ?? []).map(({ reviewer, error }) => error && `${reviewer}: ${error}`),
    ...in_the_way.map(({ text }) => `- ${text}`),
    next && `Next: ${next.text}`,
    next?.command && `Run "gainsay sync" before and after "${next.command}", and then run this job again.`,
  ];
  return lines.filter(Boolean).join('\n');
}
