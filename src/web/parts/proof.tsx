import { raw } from 'hono/html';
import type { CheckRun, KeptReproduction, Proof } from '../../core/proof.js';
import { describeProof, isProven } from '../../core/proof-view.js';
import { lines } from '../../core/text.js';
import type { PlacedFinding } from '../../views/overview/case-page.js';
import { detectLanguage, highlightedLines } from '../highlight.js';
import { Badge, type Html } from './words.js';

/* What Gainsay's own runs showed of a finding. Each part has an id, so that it stays open when the page updates. */

/** The finding's reproduction with its runs, or why it has none. Null if nobody has tried to reproduce it. */
export function Reproduction({ finding }: { finding: PlacedFinding }): Html | null {
  const { id, kept, proof, noted_run: noted } = finding;
  // A proof by the project's own tests is shown with the answer that gave it.
  const words = (kept || proof === 'unproven') && describeProof(finding);
  if (!words) return null;
  const tone = { proven: isProven(finding) ? 'good' : 'plain', reproduced: 'bad', unproven: 'plain' }[proof];
  return (
    <li>
      <div class={`proof ${tone}`}>
        <p>{words}</p>
        {kept && <KeptRuns id={id} kept={kept} />}
        {!kept && noted && (
          <details class="check" id={`${id}-tried`}>
            <summary>
              Tried: <code>{noted.command}</code>
            </summary>
            <pre>{noted.lines}</pre>
          </details>
        )}
      </div>
    </li>
  );
}

function KeptRuns({ id, kept }: { id: string; kept: KeptReproduction }): Html {
  const [first, ...later] = kept.trials;
  const last = later.at(-1);
  const { control, command, failure } = kept;
  const setup = kept.setup && `Set-up: ${kept.setup}`;
  return (
    <>
      {first && <Run id={`${id}-first-run`} run={first.run} when="Reviewed" isOpen />}
      {last && <Run id={`${id}-last-run`} run={last.run} when="Last run" />}
      {kept.files.map(({ path, text }, at) => (
        <details class="check" id={`${id}-file-${at}`}>
          <summary>
            File: <code>{path}</code>
          </summary>
          <pre>{raw(highlightedLines(text.trimEnd().split('\n'), detectLanguage(path)).join('\n'))}</pre>
        </details>
      ))}
      <details class="check" id={`${id}-commands`}>
        <summary>How it is run</summary>
        <pre>{lines(setup, `Must pass: ${control}`, `Must fail: ${command}`, `With the text: ${failure}`)}</pre>
      </details>
    </>
  );
}

/** How the project's own tests or checks bore a fix out. An unsigned run is only its writer's word. */
export function ProofByTests({ id, proof, unsigned }: { id: string; proof: Proof; unsigned?: true }): Html {
  return (
    <div class={`proof ${proof.kind === 'proven' && !unsigned ? 'good' : 'plain'}`}>
      {proof.kind === 'proven' ? (
        <>
          <p>
            <b>{unsigned ? 'Claimed, in a run that no signer made.' : 'Proven.'}</b>{' '}
            {unsigned ? 'Its writer says that they saw' : 'Gainsay saw'} {proof.test_files.join(', ')} fail, and then
            pass unchanged.
          </p>
          <Run id={`${id}-before`} run={proof.failed} when="Before" />
        </>
      ) : (
        <p>
          <b>Checked, not proven.</b> {proof.reason}
        </p>
      )}
      {proof.passed.map((run, at) => (
        <Run id={`${id}-after-${at}`} run={run} when="After" />
      ))}
    </div>
  );
}

function Run({ id, run, when, isOpen }: { id: string; run: CheckRun; when: string; isOpen?: boolean }): Html {
  const { command, exit_code: code, output_tail: output } = run;
  return (
    <details class="check" id={id} open={isOpen}>
      <summary>
        {when}: <code>{command}</code>{' '}
        <Badge word={code === 0 ? 'fixed' : 'stands'}>{code === null ? 'killed' : `exit ${code}`}</Badge>
      </summary>
      <pre>{output.trim() || 'It printed nothing.'}</pre>
    </details>
  );
}
