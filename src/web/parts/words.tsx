import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import type { CaseOverview } from '../../views/overview/case-summary.js';
import { renderInline, renderPlainText } from '../markdown.js';

export type Html = JSX.Element;

const TONES: Record<string, string> = {
  approve: 'good',
  approved: 'good',
  addressed: 'good',
  fixed: 'good',
  changes: 'bad',
  rejected: 'bad',
  blocked: 'bad',
  damaged: 'bad',
  stands: 'bad',
  failed: 'warn',
  inconclusive: 'warn',
  insufficient: 'warn',
  edited: 'warn',
  disputed: 'warn',
  interrupted: 'warn',
  decided: 'good',
  'proven fix': 'good',
  'checked fix': 'good',
  reproduced: 'bad',
  passes: 'good',
  fails: 'bad',
  unclear: 'warn',
  done: 'good',
  deviates: 'bad',
  missing: 'bad',
  partial: 'warn',
  unconfirmed: 'warn',
  open: 'accent',
  reviewing: 'accent busy',
};

const GATES: Record<CaseOverview['gate'], string> = {
  approved: 'Approved',
  rejected: 'Rejected',
  blocked: 'Blocked',
  insufficient: 'Short of policy',
  inconclusive: 'Inconclusive',
  damaged: 'Damaged',
  edited: 'Edited since review',
  reviewing: 'In review',
  interrupted: 'Interrupted',
  unbound: 'No content',
};

const PARTS = { month: 'short', day: 'numeric', year: 'numeric', hour: '2-digit', minute: '2-digit' } as const;
const LOCAL = new Intl.DateTimeFormat('en-GB', PARTS);
const ZONED = new Intl.DateTimeFormat('en-GB', { ...PARTS, timeZoneName: 'short' });

/** A verdict, an outcome or a state, in its colour. */
export function Badge({ word, children }: { word: string; children?: Child }): Html {
  return <span class={`badge ${TONES[word] ?? 'plain'}`}>{children ?? word.replace('-', ' ')}</span>;
}

export function GateBadge({ gate }: Pick<CaseOverview, 'gate'>): Html {
  return <Badge word={gate}>{GATES[gate]}</Badge>;
}

export function When({ at, zoned }: { at: string; zoned?: boolean }): Html {
  const date = new Date(at);
  return <time datetime={date.toJSON()}>{date.toJSON() ? (zoned ? ZONED : LOCAL).format(date) : at}</time>;
}

/** Someone's words, with their code set apart. */
export function PlainText({ text }: { text: string }): Html {
  return <div class="plain-text">{raw(renderPlainText(text))}</div>;
}

export function InlineText({ text }: { text: string }): Html {
  return raw(renderInline(text));
}

/** A person without their address. */
export function withoutAddress(by: string): string {
  return by.replace(/ <[^<>]*>/, '');
}

export function Empty({ title, children }: { title: string; children: Child }): Html {
  return (
    <div class="empty">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Problems({ problems, effect }: { problems: string[]; effect: string }): Html | null {
  if (problems.length === 0) return null;
  return (
    <div class="notice bad">
      <strong>Part of the record cannot be read. {effect}</strong>
      {problems.map((problem) => (
        <p>{problem}</p>
      ))}
    </div>
  );
}
