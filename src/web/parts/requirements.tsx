import type { RoundView } from '../../core/public-views.js';
import type { Evidence, RequirementView } from '../../core/requirement-status.js';
import type { CasePageData } from '../../views/overview/case-page.js';
import { listShownLines } from '../../views/overview/revision-content.js';
import { countStatuses, placeText } from '../../views/words.js';
import { lineFragment } from '../links.js';
import { Badge, type Html, InlineText } from './words.js';

/** Where each requirement of the plan stands, in the plan's order, with each reviewer's evidence. */
export function Requirements({ round, content }: { round: RoundView } & Pick<CasePageData, 'content'>): Html | null {
  const { against, requirements } = round;
  if (!against) return null;
  const findLine = listShownLines('why' in content ? [] : content.listings);
  const linkTo = ({ path, line, grounded }: Evidence): string | null =>
    grounded && path && line && findLine({ path, line, side: 'new' }) ? `#${lineFragment(path, line)}` : null;
  return (
    <section id="requirements" aria-labelledby="requirements-title">
      <div class="section">
        <h2 id="requirements-title">Requirements</h2>
        <span class="note">
          {`Against ${against.paths.join(', ')}${against.approved ? '' : ', which is not approved'}: ${countStatuses(requirements)}`}
        </span>
      </div>
      <div class="card flush">
        <table class="requirements">
          <thead>
            <tr>
              {['Id', 'Status', 'Requirement', 'Evidence'].map((name) => (
                <th scope="col">{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {requirements.map((requirement) => (
              <Row requirement={requirement} linkTo={linkTo} />
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Row({
  requirement,
  linkTo,
}: {
  requirement: RequirementView;
  linkTo: (one: Evidence) => string | null;
}): Html {
  const { id, text, status, ticked, evidence } = requirement;
  return (
    <tr>
      <th scope="row">{id}</th>
      <td>
        <Badge word={status} /> {ticked && status !== 'done' && <span class="flag">yet ticked</span>}
      </td>
      <td>
        <InlineText text={text} />
      </td>
      <td>
        {evidence.length === 0 && <span class="note">No reviewer answered.</span>}
        {evidence.map((one) => (
          <EvidenceLine evidence={one} isDissent={one.status !== status} href={linkTo(one)} />
        ))}
      </td>
    </tr>
  );
}

function EvidenceLine({
  evidence,
  isDissent,
  href,
}: {
  evidence: Evidence;
  isDissent: boolean;
  href: string | null;
}): Html {
  const { reviewer, status, grounded, quote, why } = evidence;
  return (
    <p>
      <span class="note">{isDissent ? `${reviewer} says ${status}` : reviewer}</span>{' '}
      {grounded && (
        <a class="path" href={href ?? undefined} title={quote ?? undefined}>
          {placeText(evidence)}
        </a>
      )}{' '}
      {!grounded && (quote || status === 'done') && <span class="flag">It quotes nothing that is in the code. </span>}
      <InlineText text={why} />
    </p>
  );
}
