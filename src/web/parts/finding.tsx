import { stateAfter } from '../../core/answer.js';
import type { Grounding } from '../../core/events.js';
import { withOtherTitles } from '../../core/finding.js';
import type { CheckRun, Proof } from '../../core/proof.js';
import { worstSeverity } from '../../core/review.js';
import type { PlacedFinding } from '../../views/overview/case-page.js';
import { placeText } from '../../views/words.js';
import { Badge, type Html, InlineText, PlainText, When, withoutAddress } from './words.js';

type Claim = PlacedFinding['claims'][number];

const GROUNDINGS: Record<Grounding, string> = {
  found: 'found where cited',
  moved: 'found elsewhere, and the place corrected',
  missing: 'not in the subject',
  none: 'nothing cited',
};

/** The colour of a place that these findings cite: that of the worst which still waits. */
export function findingsTone(findings: PlacedFinding[]): string {
  const waiting = findings.filter((finding) => finding.waiting);
  return waiting.length > 0 ? worstSeverity(waiting.map(({ severity }) => severity)) : 'settled';
}

/** Labels in the text that lead to the margin. */
export function Marks({ findings }: { findings: PlacedFinding[] }): Html {
  return (
    <>
      {findings.map((finding) => (
        <a class={`mark ${findingsTone([finding])}`} href={`#${finding.id}`} tabindex={-1}>
          {finding.id}
        </a>
      ))}
    </>
  );
}

/** `revisionLink` leads to the revision that it was raised on, if that is another. */
export function FindingCard({ finding, revisionLink }: { finding: PlacedFinding; revisionLink?: string | null }): Html {
  const { id, severity, title, reviewers, grounding, state, disputed, waiting, why, answer, answers, anchor } = finding;
  const proof = answers.findLast((one) => one.workflow === 'receive')?.proof;
  const excerpt = answer ?? (why === title ? '' : why);
  return (
    <details class={`finding ${findingsTone([finding])}`} id={id} data-waiting={waiting ? '' : undefined}>
      <summary data-stop>
        <span class="head">
          <b>{id}</b>
          <span class={`severity ${severity}`}>{severity}</span>
          <span class="who">{reviewers.join(', ')}</span>
          <Badge word={disputed && waiting ? 'disputed' : state}>
            {state === 'addressed' && proof ? `${proof.kind} fix` : undefined}
          </Badge>
        </span>
        <span class="title">
          <InlineText text={title} />
        </span>
        {excerpt && (
          <span class={answer ? 'excerpt answer' : 'excerpt'}>
            <InlineText text={excerpt.slice(0, 240).replace(/\s+/g, ' ')} />
          </span>
        )}
        {withOtherTitles(finding).map((other) => (
          <span class="excerpt">
            Also from {other.reviewer}: <InlineText text={other.title} />
          </span>
        ))}
        {!anchor && finding.path && <span class="place">{placeText(finding)}</span>}
        {grounding === 'missing' && <span class="flag">What it cites is not in the subject</span>}
        {waiting && <span class="waits">Waiting for {waiting.what}</span>}
      </summary>
      <ol class="thread">
        {finding.claims.map((claim) => (
          <ClaimItem claim={claim} title={title} />
        ))}
        {answers.map((one) => (
          <li>
            <p class="byline">
              <b>{speakerName(one)}</b>
              <Badge word={one.workflow === 'review' ? one.status : stateAfter(one)} />
              <When at={one.at} />
            </p>
            <PlainText text={one.text} />
            {one.workflow === 'receive' && one.proof && <ProofDetails proof={one.proof} />}
          </li>
        ))}
        {revisionLink && (
          <li>
            <a href={revisionLink}>See it in revision {finding.revision}</a>
          </li>
        )}
      </ol>
    </details>
  );
}

function ClaimItem({ claim, title }: { claim: Claim; title: string }): Html {
  const facts = [claim.round && `round ${claim.round}`, claim.severity, placeText(claim)];
  return (
    <li>
      <p class="byline">
        <b>{claim.reviewer}</b> {facts.filter(Boolean).join(' · ')}
      </p>
      {claim.title !== title && !claim.why.includes(claim.title) && <PlainText text={claim.title} />}
      {claim.quote && <pre class="quote">{claim.quote}</pre>}
      <p class={`grounding ${claim.grounding}`}>Grounding: {GROUNDINGS[claim.grounding]}</p>
      {claim.why && <PlainText text={claim.why} />}
      {claim.fix && <PlainText text={`Fix: ${claim.fix}`} />}
    </li>
  );
}

function ProofDetails({ proof }: { proof: Proof }): Html {
  return (
    <div class="proof">
      {proof.kind === 'proven' ? (
        <>
          <p>
            <b>Proven.</b> Gainsay saw {proof.test_files.join(', ')} fail, and then pass unchanged.
          </p>
          <Check run={proof.failed} when="Before" />
        </>
      ) : (
        <p>
          <b>Checked, not proven.</b> {proof.reason}
        </p>
      )}
      {proof.passed.map((run) => (
        <Check run={run} when="After" />
      ))}
    </div>
  );
}

function Check({ run, when }: { run: CheckRun; when: string }): Html {
  const { command, exit_code: code, output_tail: output } = run;
  return (
    <details class="check">
      <summary>
        {when}: <code>{command}</code>{' '}
        <Badge word={code === 0 ? 'fixed' : 'stands'}>{code === null ? 'killed' : `exit ${code}`}</Badge>
      </summary>
      <pre>{output.trim() || 'It printed nothing.'}</pre>
    </details>
  );
}

function speakerName({ workflow, round, by }: PlacedFinding['answers'][number]): string {
  if (workflow === 'review') return `Round ${round}`;
  return workflow === 'respond' ? withoutAddress(by) : workflow;
}
