import { counted } from '../../core/text.js';
import type { CaseList, CaseRow } from '../../views/overview/case-list.js';
import { caseLink } from '../links.js';
import { Empty, GateBadge, type Html, InlineText, When } from '../parts/words.js';

const FINDINGS_SHOWN = 3;

export function CasesPage({ list }: { list: CaseList }): Html {
  const { query, total, matches, rows } = list;
  return (
    <div class="column">
      <div class="heading">
        <h1>Cases</h1>
        {total > 0 && (
          <search>
            <form action="/">
              <input
                type="search"
                id="search"
                name="q"
                value={query}
                placeholder="Search cases, files and findings"
                aria-label="Search cases, files and findings"
              />
            </form>
          </search>
        )}
        {total > 0 && <p role="status">{`${matches < total ? `${matches} of ` : ''}${counted(total, 'case')}`}</p>}
      </div>
      {total === 0 && (
        <Empty title="No cases yet">
          <p>Have a plan or your change reviewed. It appears here as the reviews arrive.</p>
          <code class="command">gainsay review plan.md</code>
          <code class="command">gainsay review</code>
          <p>
            If the reviews were held in another clone, fetch them with <code>gainsay sync</code>.
          </p>
        </Empty>
      )}
      {total > 0 && matches === 0 && (
        <Empty title="No case matches">
          <p>
            A case must have every word in its name, files, reviewers, findings, quotes or answers.{' '}
            <a href="/">Show all cases</a>
          </p>
        </Empty>
      )}
      <ul class="cases">
        {rows.map((row) => (
          <Row row={row} />
        ))}
      </ul>
      {list.pages > 1 && <Pages list={list} />}
    </div>
  );
}

function Row({ row }: { row: CaseRow }): Html {
  const { open, waiting } = row;
  return (
    <li class="card">
      <div class="row">
        <h2>
          <a href={caseLink(row.case)} id={`case-${row.case}`} data-stop>
            {row.case}
          </a>
        </h2>
        <GateBadge gate={row.gate} />
        <When at={row.updated} />
      </div>
      <p class="note">{`${row.subject} · ${counted(row.rounds, 'round')} · ${counted(row.findings, 'finding')}`}</p>
      {waiting && <p class={`next ${waiting.on}`}>{waiting.what}</p>}
      {open.length > 0 && (
        <ul class="open">
          {open.slice(0, FINDINGS_SHOWN).map(({ id, severity, title, waiting: { what } }) => (
            <li>
              <b>{id}</b>
              <span class={`severity ${severity}`}>{severity}</span>
              <a href={caseLink(row.case, {}, id)}>
                <InlineText text={title} />
              </a>
              <span class="note">needs {what}</span>
            </li>
          ))}
          {open.length > FINDINGS_SHOWN && <li class="note">{`and ${open.length - FINDINGS_SHOWN} more`}</li>}
        </ul>
      )}
    </li>
  );
}

function Pages({ list: { query, page, pages } }: { list: CaseList }): Html {
  const link = (to: number): string => `/?${new URLSearchParams({ q: query, page: String(to) })}`;
  return (
    <nav class="pages" aria-label="More cases">
      {page > 1 && <a href={link(page - 1)}>Newer</a>}
      <span class="note">{`Page ${page} of ${pages}`}</span>
      {page < pages && <a href={link(page + 1)}>Older</a>}
    </nav>
  );
}
