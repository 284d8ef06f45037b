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

const messageSchema = z.object({ text: z.string(), id: z.string(), arguments: z.array(z.string()) }).partial();

const locationSchema = z
  .object({
    id: z.number(),
    physicalLocation: z.object({ artifactLocation, region: z.object({ startLine: z.number().optional() }) }).partial(),
    message: messageSchema,
  })
  .partial();
type Location = z.infer<typeof locationSchema>;

/** A step of a code flow or a frame of a stack. With `index`, it is one of the run's `threadFlowLocations`. */
const steps = z.array(z.object({ location: locationSchema, index: z.number() }).partial());

const notifications = z.array(
  z.object({ level, message: messageSchema, descriptor: z.object({ id: z.string().optional() }) }).partial(),
);

const resultSchema = z
  .object({
    message: messageSchema,
    ruleId: z.string(),
    ruleIndex: z.number(),
    rule: z.object({ id: z.string().optional() }),
    kind: z.string(),
    level,
    baselineState: z.string(),
    suppressions: z.array(z.object({ status: z.string().optional() })).nullable(),
    locations: z.array(locationSchema),
    relatedLocations: z.array(locationSchema),
    codeFlows: z.array(z.object({ threadFlows: z.array(z.object({ locations: steps })) })),
    stacks: z.array(z.object({ frames: steps })),
  })
  .partial();
type Result = z.infer<typeof resultSchema>;

const component = z.object({
  name: z.string(),
  rules: z.array(ruleSchema).optional(),
  notifications: z.array(ruleSchema).optional(),
  globalMessageStrings: strings.optional(),
});

const invocationSchema = z.object({
  executionSuccessful: z.boolean(),
  toolExecutionNotifications: notifications,
  toolConfigurationNotifications: notifications,
});
const runSchema = z.object({
  tool: z.object({ driver: component, extensions: z.array(component).optional() }),
  results: z.array(resultSchema).nullish(),
  invocations: z.array(invocationSchema.partial()).optional(),
  threadFlowLocations: steps.optional(),
  artifacts: z.array(z.object({ location: artifactLocation.optional() })).optional(),
  originalUriBaseIds: z.record(z.string(), artifactLocation).optional(),
  versionControlProvenance: z.array(z.object({ revisionId: z.string().optional() })).optional(),
});
type Run = z.infer<typeof runSchema>;

const logSchema = z.object({ version: z.literal('2.1.0'), runs: z.array(runSchema).min(1) });

export interface SarifLog {
  /** A tool that failed, reported an error or gave no list of results has not found the code clean. */
  tools: { name: string; complete: boolean; errors: string[] }[];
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
    tools: data.runs.map((run) => {
      const errors = listErrors(run);
      return { name: run.tool.driver.name, complete: errors.length === 0, errors };
    }),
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

function listErrors(run: Run): string[] {
  const { results, invocations = [], tool } = run;
  const described = new Map(tool.driver.notifications?.map((one) => [one.id, one]));
  const reported = invocations
    .flatMap((one) => [...(one.toolConfigurationNotifications ?? []), ...(one.toolExecutionNotifications ?? [])])
    .flatMap(({ level, message, descriptor }) => {
      const kind = described.get(descriptor?.id) ?? {};
      const isError = (level ?? kind.defaultConfiguration?.level) === 'error';
      return isError ? readMessage(message, kind, run) || 'It reported an error.' : [];
    });
  if (reported.length > 0) return [...new Set(reported)];
  if (invocations.some(({ executionSuccessful }) => executionSuccessful === false)) return ['It says that it failed.'];
  return results ? [] : ['It gave no list of results.'];
}

function isOpen({ kind = 'fail', baselineState, suppressions }: Result): boolean {
  const suppressed = !!suppressions?.length && suppressions.every(({ status = 'accepted' }) => status === 'accepted');
  return !['pass', 'notApplicable', 'informational'].includes(kind) && baselineState !== 'absent' && !suppressed;
}

function readResult(result: Result, rule: Rule, run: Run): SarifResult {
  const text =
    readMessage(result.message, rule, run) || rule.shortDescription?.text || rule.id || 'A result with no message';
  // A link such as `[this value](1)` leads to the related location with that id.
  const unlinked = text.slice(0, 10 * TITLE_LENGTH).replace(/\[([^[\]]*)\]\(\d+\)/g, '$1');
  const place = result.locations?.[0]?.physicalLocation;
  // Our own rules are the severities, of which SARIF has too few, and our first line is the title.
  const own = run.tool.driver.name === 'Gainsay' ? severitySchema.safeParse(rule.id).data : undefined;
  return {
    severity: own ?? readSeverity(result, rule),
    title: shortened(oneLine(own ? unlinked.replace(/\n[\s\S]*/, '') : unlinked), TITLE_LENGTH),
    text: [text, ...describePlaces(result, rule, run), ...(rule.id ? [`Rule: ${rule.id}`] : [])].join('\n\n'),
    path: readPath(place?.artifactLocation, run),
    line: place?.region?.startLine ?? null,
    tool: run.tool.driver.name,
    rule: rule.id,
  };
}

/** Every place that a result names besides its first, as lists under headings. */
function describePlaces(result: Result, rule: Rule, run: Run): string[] {
  const { locations = [], relatedLocations = [], codeFlows = [], stacks = [] } = result;
  const describe = ({ id, physicalLocation: place, message }: Location = {}): string => {
    const where = [readPath(place?.artifactLocation, run), place?.region?.startLine].filter(Boolean).join(':');
    return ['-', id !== undefined && `(${id})`, where, readMessage(message, rule, run)].filter(Boolean).join(' ');
  };
  const resolve = (given: z.infer<typeof steps>): (Location | undefined)[] =>
    given.map(({ location, index = -1 }) => location ?? run.threadFlowLocations?.[index]?.location);
  const list = (heading: string, places: (Location | undefined)[]): string[] =>
    places.length > 0 ? [[`${heading}:`, ...places.map(describe)].join('\n')] : [];
  return [
    ...list('Also at', locations.slice(1)),
    ...list('Related locations', relatedLocations),
    ...codeFlows.flatMap(({ threadFlows }) =>
      threadFlows.flatMap((flow) => list('Code flow', resolve(flow.locations))),
    ),
    ...stacks.flatMap(({ frames }) => list('Stack', resolve(frames))),
  ];
}

/** `security-severity` is GitHub's score, on which 9 and over is critical and 7 and over is high. */
function readSeverity({ kind = 'fail', level }: Result, { defaultConfiguration, properties }: Rule): Severity {
  if (kind !== 'fail') return 'question';
  const score = Number(properties?.['security-severity']);
  if (score >= 7) return score >= 9 ? 'blocker' : 'major';
  return (level ?? defaultConfiguration?.level) === 'error' ? 'major' : 'minor';
}

function readMessage(message: Result['message'], rule: Rule, { tool }: Run): string {
  const { text, id = '', arguments: values } = message ?? {};
  const template = text ?? (rule.messageStrings?.[id] ?? tool.driver.globalMessageStrings?.[id])?.text;
  const filled = values
    ? template?.replace(/\{\{|\}\}|\{(\d+)\}/g, (whole, index) =>
        index ? (values[Number(index)] ?? whole) : whole.slice(1),
      )
    : template;
  return filled?.trim() ?? '';
}

function readPath(location: z.infer<typeof artifactLocation> | undefined, run: Run): string | null {
  const { uri, uriBaseId = '' } = (location?.uri ? location : run.artifacts?.[location?.index ?? -1]?.location) ?? {};
  if (!uri) return null;
  const base = /^(?:[a-z]+:|\/)/i.test(uri) ? '' : (run.originalUriBaseIds?.[uriBaseId]?.uri ?? '');
  return `${base}${uri}`
    .replace(/^file:(?:\/\/[^/]*)?(?:\/(?=[a-z]:))?|^\.\//i, '')
    .replace(/(?:%[0-9a-f]{2})+/gi, (bytes) => Buffer.from(bytes.replaceAll('%', ''), 'hex').toString());
}
