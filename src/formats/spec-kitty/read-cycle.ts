import { parse } from 'yaml';
import { splitFrontmatter } from './frontmatter.js';
import { asText, type Fields, type ImportedVerdict, readTime, tryFields } from './verdict.js';

export interface Cycle {
  verdict: ImportedVerdict['verdict'];
  by: string | null;
  at: string | null;
  body: string;
  /** The number of frontmatter blocks. Spec Kitty's copy of a file has one more than the file. */
  wrappers: number;
  override: Pick<ImportedVerdict, 'by' | 'at' | 'message'> | null;
}

/** The YAML parser's time grows faster than its input. */
const FRONTMATTER_LIMIT = 100_000;
const OPENING_LINES = 12;

const REJECTS =
  /(?:^|\b(?:review|verdict) )(?:reject(?:ed|ion)?|changes[ _]requ(?:est|ir)ed|request[ _]changes|not approved)$/i;
const APPROVES = /^(?:(?:final |overall |review )?(?:verdict|status|decision|result) )?approved?(?: by .*)?$/i;

/** Reads one cycle file, or says what is wrong with it. */
export function readCycle(text: string): Cycle | { problem: string } {
  const { blocks, body } = splitFrontmatter(text);
  const damage = findDamage(text, blocks, body);
  if (damage) return { problem: damage };
  const [outer = {}, ...inner] = blocks.map(readFields);
  if (outer === null) return { problem: 'its frontmatter is not valid YAML' };

  const layers = [outer, ...inner.filter((fields) => fields !== null)];
  const word = layers.find((fields) => fields.verdict != null)?.verdict;
  const verdict = word === undefined ? readVerdictFromBody(body) : readVerdictWord(asText(word));
  if (!verdict) return { problem: `its verdict, "${asText(word).slice(0, 60)}", is neither approved nor rejected` };
  const names = layers.flatMap((fields) => [fields.reviewer_agent, fields.reviewer]).map(asText);
  return {
    verdict,
    by: names.find((name) => name !== '' && name !== 'unknown') ?? null,
    at: readTime(outer.reviewed_at),
    body,
    wrappers: blocks.length,
    override: readOverride(outer),
  };
}

function findDamage(text: string, blocks: string[], body: string): string | null {
  if (text.includes('\0')) return 'it is not UTF-8 text';
  if (blocks.length === 0 && body === '') return 'it is empty';
  if (blocks.join('').length > FRONTMATTER_LIMIT) return `its frontmatter is over ${FRONTMATTER_LIMIT} characters`;
  // Further down, a marker may be part of what the reviewer quotes.
  if (/^<{7} /m.test(body.split('```', 1)[0] ?? '')) return 'it has merge conflict markers';
  if (blocks.length === 0 && /^---[ \t]*\n\w+:/.test(body)) return 'its frontmatter is damaged or has no closing ---';
  return null;
}

function readFields(block: string): Fields | null {
  const fields = tryFields(() => parse(block, { logLevel: 'error' }) ?? {});
  return fields && Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
}

function readVerdictWord(word: string): Cycle['verdict'] | null {
  const key = word.toLowerCase().replace(/[ -]/g, '_');
  if (/^(?:approved?|approved_(?:after|with)_\w+|arbiter_override)$/.test(key)) return 'approved';
  return /^(?:reject|changes_requested|request_changes)/.test(key) ? 'rejected' : null;
}

/** Spec Kitty writes a rejection's feedback as it was given, so a file that does not say it approves is a rejection. */
function readVerdictFromBody(body: string): Cycle['verdict'] {
  const opening = body.split('\n').filter((line) => line.trim() !== '');
  for (const line of opening.slice(0, OPENING_LINES)) {
    const phrases = line
      .slice(0, 300)
      .replace(/[*#`]|\p{Extended_Pictographic}/gu, '')
      .split(/[:.(),—–]| - /)
      .map((phrase) => phrase.trim());
    if (/^Approved by /.test(line)) return 'approved';
    if (phrases.some((phrase) => REJECTS.test(phrase))) return 'rejected';
    if (statesApproval(line, phrases)) return 'approved';
  }
  return 'rejected';
}

/** In the title, on a verdict line or as a line's first word; not in a list of checks, and not on a condition. */
function statesApproval(line: string, phrases: string[]): boolean {
  const index = phrases.findIndex((phrase) => APPROVES.test(phrase));
  if (index < 0 || /\b(?:if|once|unless|until|pending)\b/i.test(line)) return false;
  if (/^(?:no|not yet|false)$/i.test(phrases[index + 1] ?? '')) return false;
  return index === 0 || line.startsWith('# ') || /\b(?:verdict|status|decision)$/i.test(phrases[index - 1] ?? '');
}

function readOverride(fields: Fields): Cycle['override'] {
  const arbiter = tryFields(() => fields.arbiter_override) ?? {};
  const forms = [
    [fields.review_artifact_override_actor, fields.review_artifact_override_reason, fields.review_artifact_override_at],
    [arbiter.arbiter, arbiter.explanation, arbiter.decided_at],
  ].map(([by, message, at]) => ({ by: asText(by), message: asText(message), at: readTime(at) }));
  return forms.find(({ by, message }) => by !== '' && message !== '') ?? null;
}
