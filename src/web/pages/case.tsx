import { shortDigest } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import type { CasePageData, PageRequest } from '../../views/overview/case-page.js';
import type { Comparison } from '../../views/overview/comparison.js';
import type { Revision } from '../../views/overview/revisions.js';
import { caseLink, queryLink } from '../links.js';
import { FindingCard } from '../parts/finding.js';
import type { WholeLink } from '../parts/listing.js';
import { OpenChart, RatingChart } from '../parts/progress.js';
import { Requirements } from '../parts/requirements.js';
import { Standing } from '../parts/standing.js';
import { Difference, Subject } from '../parts/subject.js';
import { Timeline } from '../parts/timeline.js';
import { GateBadge, type Html, Problems, When } from '../parts/words.js';

type Query = Pick<PageRequest, 'revision' | 'from' | 'to' | 'whole'>;

const SUBJECT_NAMES = { change: 'Change', document: 'Document', documents: 'Documents', 'task-spec': 'Task spec' };

interface Props {
  casePage: CasePageData;
  /** What the address asked for. Null in an exported file, which leads to no other page. */
  query: Query | null;
  /** The round after which the case is shown, if it is not shown as it is now. */
  asOfRound?: string | undefined;
}

export function CasePage({ casePage, query, asOfRound }: Props): Html {
  const { findings, timeline, revisions, shown, comparison, content } = casePage;
  const rounds = timeline.flatMap((entry) => (entry.kind === 'round' ? entry.round : []));
  const lastRound = rounds[casePage.rounds - 1];
  const roundOnShown = rounds.findLast(({ label }) => shown?.rounds.some((one) => one.label === label));
  const loose = findings.filter(({ anchor }) => !anchor);
  const looseTitle = loose.length < findings.length ? 'Other findings' : 'Findings';
  const linkTo = (id: string, revision: number | null): string | null =>
    revision && revision !== shown?.number ? queryLink({ revision }, id) : null;
  const wholeLink: WholeLink = (whole, id) =>
    query && query.whole !== whole ? queryLink({ ...query, whole }, id) : null;
  return (
    <>
      <div class="heading">
        <h1>{casePage.case}</h1>
        <GateBadge gate={casePage.gate} />
        <p>
          {casePage.subject} · {counted(rounds.length, 'round')} · {counted(findings.length, 'finding')}
          {casePage.updated && ' · '}
          <When at={casePage.updated} />
        </p>
      </div>
      <Problems problems={casePage.problems} effect="The gate is closed, and this page may be incomplete." />
      <div class="glance">
        <Standing casePage={casePage} round={lastRound} isServed={query !== null} asOfRound={asOfRound} />
        {rounds.length > 1 && (
          <div class="trends">
            <OpenChart rounds={rounds} />
            {rounds.some(({ reviews }) => reviews.some(({ rating }) => rating !== null)) && (
              <RatingChart rounds={rounds} />
            )}
          </div>
        )}
      </div>

      <div class="bar">
        <nav aria-label="This case">
          <a href="#main">Overview</a>
          {roundOnShown?.against && <a href="#requirements">Requirements</a>}
          <a href="#subject">{SUBJECT_NAMES[shown?.subject.kind ?? 'document']}</a>
          {loose.length > 0 && (
            <a href="#findings">
              {looseTitle} <span class="tally">{loose.length}</span>
            </a>
          )}
          {comparison && <a href="#compare">Compare</a>}
          <a href="#timeline">Timeline</a>
        </nav>
        {findings.length > 0 && <Filter total={findings.length} />}
      </div>

      {roundOnShown && <Requirements round={roundOnShown} content={content} />}

      <section id="subject" aria-labelledby="subject-title">
        <div class="section">
          <h2 id="subject-title">{shown ? `Revision ${shown.number} of ${revisions.length}` : 'Subject'}</h2>
          {shown && <span class="note">{`${describeRounds(shown)} · ${shortDigest(shown.subject.digest)}`}</span>}
          {revisions.length > 1 && <RevisionLinks casePage={casePage} isServed={query !== null} />}
        </div>
        <Subject casePage={casePage} wholeLink={wholeLink} />
      </section>

      {loose.length > 0 && (
        <section id="findings" aria-labelledby="findings-title">
          <div class="section">
            <h2 id="findings-title">{looseTitle}</h2>
            {!('why' in content) && <span class="note">These are at no line of this revision.</span>}
          </div>
          <div class="loose">
            {loose.map((finding) => (
              <FindingCard finding={finding} revisionLink={linkTo(finding.id, finding.revision)} />
            ))}
          </div>
        </section>
      )}

      {comparison && (
        <section id="compare" aria-labelledby="compare-title">
          <div class="section">
            <h2 id="compare-title">{`From revision ${comparison.from} to ${comparison.to}`}</h2>
            {comparison.isRebased && <span class="note">The base moved. Only the author's edits are shown.</span>}
            {query && <CompareForm casePage={casePage} comparison={comparison} query={query} />}
          </div>
          <Difference comparison={comparison} findings={findings} wholeLink={wholeLink} />
        </section>
      )}

      <section id="timeline" aria-labelledby="timeline-title">
        <div class="section">
          <h2 id="timeline-title">Timeline</h2>
        </div>
        {timeline.length > 0 ? (
          <Timeline timeline={timeline} revisions={revisions} />
        ) : (
          <p class="notice">Nothing yet.</p>
        )}
      </section>
    </>
  );
}

function Filter({ total }: { total: number }): Html {
  return (
    <search class="filter">
      <output id="matches">{counted(total, 'finding')}</output>
      <label>
        <input type="checkbox" id="only-waiting" autocomplete="off" /> Waiting only
      </label>
      <input type="search" id="search" autocomplete="off" placeholder="Filter findings" aria-label="Filter findings" />
    </search>
  );
}

/** The link to the latest revision names none, so that the page goes on to the next one when that arrives. */
function RevisionLinks({ casePage, isServed }: { casePage: CasePageData; isServed: boolean }): Html {
  return (
    <nav class="choices" aria-label="Revisions">
      {casePage.revisions.map(({ number }) => (
        <a
          href={
            isServed && number === casePage.revisions.length ? caseLink(casePage.case) : queryLink({ revision: number })
          }
          aria-label={`Revision ${number}`}
          aria-current={number === casePage.shown?.number ? 'true' : undefined}
        >
          {number}
        </a>
      ))}
    </nav>
  );
}

function CompareForm({ casePage, comparison, query }: Props & { comparison: Comparison; query: Query }): Html {
  return (
    <form class="compare" action={caseLink(casePage.case, {}, 'compare')}>
      {query.revision && <input type="hidden" name="revision" value={query.revision} />}
      {(['from', 'to'] as const).map((end) => (
        <label>
          {end}{' '}
          <select name={end} id={`compare-${end}`} autocomplete="off">
            {casePage.revisions.map((revision) => (
              <option value={revision.number} selected={revision.number === comparison[end]}>
                {`${revision.number} (${describeRounds(revision)})`}
              </option>
            ))}
          </select>
        </label>
      ))}
      <button type="submit">Compare</button>
    </form>
  );
}

function describeRounds({ rounds }: Revision): string {
  const labels = rounds.map(({ label }) => label).join(', ');
  return rounds.length === 0 ? 'no round' : `${rounds.length > 1 ? 'rounds' : 'round'} ${labels}`;
}
