import { shortDigest } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import type { CasePageData, Comparison } from '../../views/overview/case-page.js';
import type { Revision } from '../../views/overview/revisions.js';
import type { RoundEntry } from '../../views/overview/timeline.js';
import { caseLink } from '../links.js';
import { unescaped } from '../markdown.js';
import { FindingCard } from '../parts/finding.js';
import { OpenChart, RatingChart } from '../parts/progress.js';
import { Difference, Subject } from '../parts/subject.js';
import { ReviewBadge, Timeline } from '../parts/timeline.js';
import { GateBadge, type Html, PlainText, Problems, When, withoutAddress } from '../parts/words.js';

/** Unless `isServed`, it leads to no other page. */
interface Props {
  casePage: CasePageData;
  isServed: boolean;
}

export function CasePage({ casePage, isServed }: Props): Html {
  const { findings, timeline, revisions, shown, comparison, content } = casePage;
  const rounds = timeline.flatMap((entry) => (entry.kind === 'round' ? entry.round : []));
  const loose = findings.filter(({ anchor }) => !anchor);
  const looseTitle = loose.length < findings.length ? 'Other findings' : 'Findings';
  const linkTo = (id: string, revision: number | null): string | null =>
    isServed && revision && revision !== shown?.number ? caseLink(casePage.case, { revision }, id) : null;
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
        <Standing casePage={casePage} round={rounds.at(-1)} />
        {rounds.length > 0 && <OpenChart rounds={rounds} />}
        {rounds.length > 0 && <RatingChart rounds={rounds} />}
      </div>

      <div class="bar">
        <nav aria-label="This case">
          <a href="#subject">{shown?.subject.kind === 'change' ? 'Change' : 'Document'}</a>
          {loose.length > 0 && (
            <a href="#findings">
              {looseTitle} <span class="tally">{loose.length}</span>
            </a>
          )}
          <a href="#timeline">Timeline</a>
          {comparison && <a href="#compare">Compare</a>}
        </nav>
        {findings.length > 0 && <Filter total={findings.length} />}
      </div>

      <section id="subject" aria-labelledby="subject-title">
        <div class="section">
          <h2 id="subject-title">{shown ? `Revision ${shown.number} of ${revisions.length}` : 'Subject'}</h2>
          {shown && <span class="note">{`${describeRounds(shown)} · ${shortDigest(shown.subject.digest)}`}</span>}
          {isServed && revisions.length > 1 && <RevisionLinks casePage={casePage} />}
        </div>
        <Subject content={content} findings={findings} />
      </section>

      {loose.length > 0 && (
        <section id="findings" aria-labelledby="findings-title">
          <div class="section">
            <h2 id="findings-title">{looseTitle}</h2>
            {content.kind !== 'absent' && <span class="note">They cite no line, or none that this revision has.</span>}
          </div>
          <div class="loose">
            {loose.map((finding) => (
              <FindingCard finding={finding} revisionLink={linkTo(finding.id, finding.revision)} />
            ))}
          </div>
        </section>
      )}

      <section id="timeline" aria-labelledby="timeline-title">
        <div class="section">
          <h2 id="timeline-title">Timeline</h2>
        </div>
        {timeline.length > 0 ? (
          <Timeline entries={timeline} revisions={revisions} />
        ) : (
          <p class="notice">Nothing yet.</p>
        )}
      </section>

      {comparison && (
        <section id="compare" aria-labelledby="compare-title">
          <div class="section">
            <h2 id="compare-title">{`From revision ${comparison.from} to ${comparison.to}`}</h2>
            {isServed && <CompareForm casePage={casePage} comparison={comparison} />}
          </div>
          <Difference difference={comparison.difference} />
        </section>
      )}
    </>
  );
}

function Standing({
  casePage: { waiting, gate, because, in_the_way },
  round,
}: {
  casePage: CasePageData;
  round?: RoundEntry;
}): Html {
  const idle = gate === 'approved' ? 'An approval stands for this content' : 'Nothing is waiting';
  return (
    <div class="card standing">
      <p class="label">The gate is {gate === 'approved' ? 'open' : 'closed'}</p>
      <p class="lead">{waiting?.what ?? idle}</p>
      {waiting?.question && <PlainText text={unescaped(waiting.question)} />}
      <p class="note">{withoutAddress(because)}</p>
      {in_the_way.length > 0 && (
        <ol class="in-the-way" aria-label="In the way">
          {in_the_way.map(({ text }) => (
            <li>{withoutAddress(text)}</li>
          ))}
        </ol>
      )}
      {waiting?.command && <code class="command">{waiting.command}</code>}
      {round && (
        <ul class="panel" aria-label={`Reviews in round ${round.label}`}>
          {round.reviews.map((review) => (
            <li>
              {review.reviewer} <ReviewBadge review={review} round={round} />
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Filter({ total }: { total: number }): Html {
  return (
    <search class="filter">
      <output id="matches">{counted(total, 'finding')}</output>
      <label>
        <input type="checkbox" id="only-waiting" /> Waiting only
      </label>
      <input type="search" id="search" placeholder="Filter findings" aria-label="Filter findings" />
    </search>
  );
}

function RevisionLinks({ casePage }: { casePage: CasePageData }): Html {
  return (
    <nav class="choices" aria-label="Revisions">
      {casePage.revisions.map(({ number }) => (
        <a
          href={caseLink(casePage.case, { revision: number })}
          aria-label={`Revision ${number}`}
          aria-current={number === casePage.shown?.number ? 'true' : undefined}
        >
          {number}
        </a>
      ))}
    </nav>
  );
}

function CompareForm({ casePage, comparison }: { casePage: CasePageData; comparison: Comparison }): Html {
  return (
    <form class="compare" action={caseLink(casePage.case, {}, 'compare')}>
      <input type="hidden" name="revision" value={casePage.shown?.number} />
      {(['from', 'to'] as const).map((end) => (
        <label>
          {end}{' '}
          <select name={end} id={`compare-${end}`}>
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
