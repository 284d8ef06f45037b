import * as z from 'zod';
import { GainsayError } from '../../core/errors.js';
import { type Severity, severitySchema } from '../../core/review.js';
import { oneLine, shortened } from '../../core/text.js';

const level = z.enum(['none', 'note', 'warning', 'error']);
const artifactLocation = z.object({ uri: z.string(), uriBaseId: z.string(), index: z.number() }).partial();
const strings = z.record(z.string(), z.object({ text: z.string() }));

const ruleSchema = z
  .object({
    id: z.string(),
    shortDescription: z.object({ text: z.string() }),
    defaultConfiguration: z.object({ level: level.optional() }),
    messageStrings: strings,
    properties: z.object({ 'security-severity': z.unknown().optional() }),
  })
  .partial();
type Rule = z.infer<typeof ruleSchema>;

const physicalLocation = z
  .object({ artifactLocation, region: z.object({ startLine: z.number().optional() }) })
  .partial();

const resultSchema = z
  .object({
    message: z.object({ text: z.string(), id: z.string(), arguments: z.array(z.string()) }).partial(),
    ruleId: z.string(),
    ruleIndex: z.number(),
    rule: z.object({ id: z.string().optional() }),
    kind: z.string(),
    level,
    baselineState: z.string(),
    suppressions: z.array(z.object({ status: z.string().optional() })).nullable(),
    locations: z.array(z.object({ physicalLocation: physicalLocation.optional() })),
  })
  .partial();
type Result = z.infer<typeof resultSchema>;

const component = z.object({
  name: z.string(),
  rules: z.array(ruleSchema).optional(),
  globalMessageStrings: strings.optional(),
});

const runSchema = z.object({
  tool: z.object({ driver: component, extensions: z.array(component).optional() }),
  results: z.array(resultSchema).nullish(),
  invocations: z.array(z.object({ executionSuccessful: z.boolean().optional() })).optional(),
  artifacts: z.array(z.object({ location: artifactLocation.optional() })).optional(),
  originalUriBaseIds: z.record(z.string(), artifactLocation).optional(),
  versionControlProvenance: z.array(z.object({ revisionId: z.string().optional() })).optional(),
});
type Run = z.infer<typeof runSchema>;

const logSchema = z.object({ version: z.literal('2.1.0'), runs: z.array(runSchema).min(1) });

export interface SarifLog {
  /** A tool that failed, or gave no list of results, has not found the code clean. */
  tools: { name: string; complete: boolean }[];
  /** The commit that was analysed, if the log says. */
  revision: string | null;
  results: SarifResult[];
}

interface SarifResult {
  tool: string;
  rule: string | undefined;
  severity: Severity;
  title: string;
  text: string;
  /** As the log gives it, so it may be absolute. */
  path: string | null;
  line: number | null;
}

const LEVELS: Record<z.infer<typeof level>, Severity> = {
  error: 'major',
  warning: 'minor',
  note: 'minor',
  none: 'minor',
};
const TITLE_LENGTH = 120;

/** The open results of a SARIF 2.1.0 log. `name` is for messages. */
export function readSarif(json: unknown, name: string): SarifLog {
  const { data, error } = logSchema.safeParse(json);
  if (!data) {
    const [issue] = error.issues;
    throw new GainsayError(
      'not-a-review',
      `${name} is not SARIF 2.1.0: at ${issue?.path.join('.') || 'the top'}, ${issue?.message}.`,
    );
  }
  return {
    tools: data.runs.map(({ tool, results, invocations = [] }) => ({
      name: tool.driver.name,
      complete: !!results && invocations.every((invocation) => invocation.executionSuccessful !== false),
    })),
    revision: data.runs[0]?.versionControlProvenance?.[0]?.revisionId ?? null,
    results: data.runs.flatMap((run) => {
      const { driver, extensions = [] } = run.tool;
      const rules = new Map([...extensions, driver].flatMap(({ rules = [] }) => rules.map((rule) => [rule.id, rule])));
      return (run.results ?? []).filter(isOpen).map((result) => {
        const id = result.ruleId ?? result.rule?.id;
        return readResult(result, (id ? rules.get(id) : driver.rules?.[result.ruleIndex ?? -1]) ?? { id }, run);
      });
    }),
  };
}

function isOpen({ kind = 'fail', baselineState, suppressions }: Result): boolean {
  const suppressed = !!suppressions?.length && suppressions.every(({ status = 'accepted' }) => status === 'accepted');
  return !['pass', 'notApplicable', 'informational'].includes(kind) && baselineState !== 'absent' && !suppressed;
}

function readResult(result: Result, rule: Rule, run: Run): SarifResult {
  const text = readMessage(result, rule, run);
  const place = result.locations?.[0]?.physicalLocation;
  // Our own rules are the severities, of which SARIF has too few, and our first line is the title.
  const own = run.tool.driver.name === 'Gainsay' ? severitySchema.safeParse(rule.id).data : undefined;
  return {
    severity: own ?? readSeverity(result, rule),
    title: shortened(oneLine(own ? text.replace(/\n[\s\S]*/, '') : text), TITLE_LENGTH),
    text: rule.id ? `${text}\n\nRule: ${rule.id}` : text,
    path: readPath(place?.artifactLocation, run),
    line: place?.region?.startLine ?? null,
    tool: run.tool.driver.name,
    rule: rule.id,
  };
}

/** `security-severity` is GitHub's score, on which 9 and over is critical and 7 and over is high. */
function readSeverity({ kind = 'fail', level }: Result, { defaultConfiguration, properties }: Rule): Severity {
  if (kind !== 'fail') return 'question';
  const score = Number(properties?.['security-severity']);
  if (score >= 7) return score >= 9 ? 'blocker' : 'major';
  return LEVELS[level ?? defaultConfiguration?.level ?? 'warning'];
}

function readMessage({ message = {} }: Result, rule: Rule, { tool }: Run): string {
  const { text, id = '', arguments: values } = message;
  const template = text ?? (rule.messageStrings?.[id] ?? tool.driver.globalMessageStrings?.[id])?.text;
  const filled = values
    ? template?.replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, index) =>
        index ? (values[Number(index)] ?? whole) : whole.slice(1),
      )
    : template;
  return filled?.trim() || rule.shortDescription?.text || rule.id || 'A result with no message';
}

function readPath(location: z.infer<typeof artifactLocation> | undefined, run: Run): string | null {
  const { uri, uriBaseId = '' } = (location?.uri ? location : run.artifacts?.[location?.index ?? -1]?.location) ?? {};
  if (!uri) return null;
  const base = /^(?:[a-z]+:|\/)/i.test(uri) ? '' : (run.originalUriBaseIds?.[uriBaseId]?.uri ?? '');
  return `${base}${uri}`
    .replace(/^file:(?:\/\/[^/]*)?(?:\/(?=[a-z]:))?|^\.\//i, '')
    .replace(/(?:%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
}
