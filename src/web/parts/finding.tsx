import { stateAfter } from '../../core/answer.js';
import type { Grounding } from '../../core/events.js';
import { withOtherTitles } from '../../core/finding.js';
import { nameProof } from '../../core/proof-view.js';
import { oneLine, shortened } from '../../core/text.js';
import type { PlacedFinding } from '../../views/overview/case-page.js';
import { placeText } from '../../views/words.js';
import { AnswerButtons } from './command.js';
import { ProofByTests, Reproduction } from './proof.js';
import { Badge, type Html, InlineText, PlainText, When, withoutAddress } from './words.js';

type Claim = PlacedFinding['claims'][number];

const EXCERPT_LENGTH = 240;

const GROUNDINGS: Record<Grounding, string> = {
  found: '',
  moved: 'The quote was found elsewhere, and the place corrected.',
  missing: 'What it cites is not in the subject.',
  none: '',
};

/** The class that colours a finding and the words that it cites. */
export function findingTone({ waiting, severity }: PlacedFinding): string {
  return waiting ? severity : 'settled';
}

/** A label in the text that leads to the margin. */
export function FindingLabel({ finding }: { finding: PlacedFinding }): Html {
  return (
    <a class={`mark ${findingTone(finding)}`} href={`#${finding.id}`} tabindex={-1}>
      {finding.id}
    </a>
  );
}

/** A short card that leads to the full one, for a finding that is on the page twice. */
export function FindingLink({ finding }: { finding: PlacedFinding }): Html {
  return (
    <a class={`finding-link ${findingTone(finding)}`} href={`#${finding.id}`} data-finding={finding.id}>
      <Heading finding={finding} />
      {finding.answer && (
        <span class="excerpt answer">
          <InlineText text={shortened(oneLine(finding.answer), EXCERPT_LENGTH)} />
        </span>
      )}
    </a>
  );
}

/** `revisionLink` leads to the revision that it was raised on, if that is another. */
export function FindingCard({ finding, revisionLink }: { finding: PlacedFinding; revisionLink?: string | null }): Html {
  const { id, title, grounding, waiting, why, answer, answers, anchor, isGone } = finding;
  const excerpt = answer ?? (why === title ? '' : why);
  return (
    <details class={`finding ${findingTone(finding)}`} id={id} data-waiting={waiting ? '' : undefined}>
      <summary data-stop>
        <Heading finding={finding} />
        {excerpt && (
          <span class={answer ? 'excerpt answer' : 'excerpt'}>
            <InlineText text={shortened(oneLine(excerpt), EXCERPT_LENGTH)} />
          </span>
        )}
        {withOtherTitles(finding).map((other) => (
          <span class="excerpt">
            Also from {other.reviewer}: <InlineText text={other.title} />
          </span>
        ))}
        {!anchor && finding.path && <span class="place">{placeText(finding)}</span>}
        {isGone && (
          <span class="passage">
            This passage is gone
            {finding.quote && (
              <>
                : <del>{shortened(oneLine(finding.quote), EXCERPT_LENGTH)}</del>
              </>
            )}
          </span>
        )}
        {anchor?.isRewritten && <span class="passage">This passage has been rewritten</span>}
        {grounding === 'missing' && !anchor && !isGone && <span class="flag">What it cites is not in the subject</span>}
        {waiting && <span class="waits">Waiting for {waiting.what}</span>}
      </summary>
      <ol class="thread">
        {finding.claims.map((claim, at) => (
          <ClaimItem claim={claim} title={title} isNewQuote={claim.quote !== finding.claims[at - 1]?.quote} />
        ))}
        <Reproduction finding={finding} />
        {answers.map((one, at) => (
          <li>
            <p class="byline">
              <b>{speakerName(one)}</b>
              <Badge
                word={one.workflow === 'review' ? one.status : one.workflow === 'prove' ? one.result : stateAfter(one)}
              />
              <When at={one.at} />
            </p>
            <PlainText text={one.text} />
            {'proof' in one && one.proof && (
              <ProofByTests id={`${id}-answer-${at}`} proof={one.proof} unsigned={one.unsigned} />
            )}
          </li>
        ))}
        {revisionLink && (
          <li>
            <a href={revisionLink}>See it in revision {finding.revision}</a>
          </li>
        )}
      </ol>
      <AnswerButtons commands={finding.commands} />
    </details>
  );
}

function Heading({ finding }: { finding: PlacedFinding }): Html {
  const { id, severity, title, reviewers } = finding;
  return (
    <>
      <span class="head">
        <b>{id}</b>
        <span class={`severity ${severity}`}>{severity}</span>
        <span class="who">{reviewers.join(', ')}</span>
        <Badge word={describeState(finding)} />
      </span>
      <span class="title">
        <InlineText text={title} />
      </span>
    </>
  );
}

/** What Gainsay's own runs showed comes before what anyone answered. */
function describeState(finding: PlacedFinding): string {
  const { state, disputed, waiting, proof, answers } = finding;
  if (waiting) return proof === 'reproduced' ? 'reproduced' : disputed ? 'disputed' : state;
  if (state !== 'addressed') return state;
  if (finding.reproduction?.unsigned) return nameProof(finding);
  const tests = answers.flatMap((one) => ('proof' in one ? [one.proof] : [])).at(-1);
  return proof === 'proven' ? 'proven fix' : tests ? `${tests.kind} fix` : state;
}

function ClaimItem({ claim, title, isNewQuote }: { claim: Claim; title: string; isNewQuote: boolean }): Html {
  const facts = [claim.round && `round ${claim.round}`, claim.severity, placeText(claim)];
  return (
    <li>
      <p class="byline">
        <b>{claim.reviewer}</b> {facts.filter(Boolean).join(' · ')}
      </p>
      {claim.title !== title && !claim.why.includes(claim.title) && <PlainText text={claim.title} />}
      {claim.quote && isNewQuote && <pre class="quote">{claim.quote}</pre>}
      {GROUNDINGS[claim.grounding] && <p class={`grounding ${claim.grounding}`}>{GROUNDINGS[claim.grounding]}</p>}
      {claim.why && <PlainText text={claim.why} />}
      {claim.fix && <PlainText text={`Fix: ${claim.fix}`} />}
    </li>
  );
}

function speakerName({ workflow, round, by }: PlacedFinding['answers'][number]): string {
  if (workflow === 'review') return `Round ${round}`;
  return workflow === 'respond' || workflow === 'decide' ? withoutAddress(by) : workflow;
}
