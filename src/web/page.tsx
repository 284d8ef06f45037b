import { createHash } from 'node:crypto';
import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { printable, sha256 } from '../core/text.js';
import base from './assets/base.css?raw';
import charts from './assets/charts.css?raw';
import script from './assets/client.js?raw';
import findings from './assets/findings.css?raw';
import frame from './assets/frame.css?raw';
import subject from './assets/subject.css?raw';
import summaries from './assets/summaries.css?raw';
import { type Html, When } from './parts/words.js';

const STYLE = [base, frame, summaries, subject, findings, charts].join('\n');
const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="6" fill="#4f46c8"/><path d="M6 9.5h12M6 14.5h12M15 5.5l-6 13" stroke="#fff" stroke-width="2" stroke-linecap="round"/></svg>';

const contentHash = (text: string): string => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

/** A page may use its own style and script, and nothing else. Only a served one may ask for updates. */
export function contentPolicy(isServed: boolean): string {
  return [
    "default-src 'none'",
    `style-src ${contentHash(STYLE)}`,
    `script-src ${contentHash(script)}`,
    'img-src data:',
    "base-uri 'none'",
    ...(isServed ? ["connect-src 'self'", "form-action 'self'", "frame-ancestors 'none'"] : ["form-action 'none'"]),
  ].join('; ');
}

export interface Frame {
  title: string;
  /** Null for a file, which has nowhere to lead and nothing to wait for. */
  served: { project: string; version: string; tab: 'Cases' | 'Reviewers' | null } | null;
}

/**
 * A whole document. No control character or change of direction in anyone's text gets through.
 * `revisions` are the other contents that an exported file can switch to, by number.
 */
export function renderPage({ title, served }: Frame, content: Child, revisions = new Map<number, Html>()): string {
  const icon = `data:image/svg+xml,${encodeURIComponent(ICON)}`;
  const main = String(<main id="main">{content}</main>);
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        {!served && <meta http-equiv="Content-Security-Policy" content={contentPolicy(false)} />}
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${title} · Gainsay`}</title>
        <link rel="icon" href={icon} />
        <style>{raw(STYLE)}</style>
      </head>
      <body data-version={served?.version} data-digest={served ? sha256(main) : undefined}>
        <header class="top">
          <a class="skip" href="#main">
            Skip to the content
          </a>
          <span class="brand">
            <img src={icon} alt="" width="22" height="22" />
            Gainsay
          </span>
          {served ? <Navigation {...served} /> : <Exported />}
        </header>
        {raw(main)}
        {[...revisions].map(([number, other]) => (
          <template id={`revision-${number}`}>{other}</template>
        ))}
        <footer>
          <kbd>/</kbd> search <kbd>j</kbd>
          <kbd>k</kbd> next and previous <kbd>n</kbd>
          <kbd>p</kbd> through what is in the way <kbd>Enter</kbd> open
        </footer>
        <script type="module">{raw(script)}</script>
      </body>
    </html>
  );
  return `<!doctype html>\n${printable(String(page))}\n`;
}

function Navigation({ project, tab }: NonNullable<Frame['served']>): Html {
  return (
    <>
      <nav aria-label="Pages">
        {Object.entries({ Cases: '/', Reviewers: '/reviewers' }).map(([name, href]) => (
          <a href={href} aria-current={name === tab ? 'page' : undefined}>
            {name}
          </a>
        ))}
      </nav>
      <span class="project">{project}</span>
      <span id="connection" role="status">
        Live
      </span>
    </>
  );
}

function Exported(): Html {
  return (
    <span class="project">
      As of <When at={new Date().toISOString()} zoned />
    </span>
  );
}
