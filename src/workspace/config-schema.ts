import { parseDocument } from 'yaml';
import * as z from 'zod';
import { EFFORTS } from '../agents/agent.js';
import { findCli } from '../agents/clis/registry.js';
import { errorMessage, GainsayError } from '../core/errors.js';
import type { PolicyReviewer } from '../core/policy.js';
import { severitySchema } from '../core/review.js';
import { normalized } from '../core/text.js';

const count = z.int().positive();
const names = z.array(z.string().min(1)).min(1);
const lowerCase = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() : value);

const reviewerSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { spec: value } : value),
  z.strictObject({
    spec: z.string().min(1),
    base_url: z.url().optional(),
    key_variable: z.string().optional(),
    env: z.array(z.string()).optional(),
    max_bytes: count.optional(),
    effort: z.preprocess(lowerCase, z.enum(EFFORTS)).optional(),
    fallback: z.string().min(1).optional(),
  }),
);

const patterns = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string().min(1)));

const ruleSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { file: value } : value),
  z.strictObject({ file: z.string().regex(/^[^\n]+$/), paths: patterns.default([]) }),
);
export type RuleSetting = z.infer<typeof ruleSchema>;

/** What a repository may say. Nothing here runs a command or decides where a key goes. */
const sharedSchema = z.strictObject({
  base: z.string().min(1).optional(),
  panel: names.optional(),
  timeout: z.number().positive().optional(),
  feedback: z.preprocess(lowerCase, z.enum(['inline', 'review-file', 'off'])).optional(),
  feedback_file: z.string().min(1).optional(),
  rules: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(ruleSchema)).optional(),
  ignore: patterns.optional(),
  policy: z
    .strictObject({
      block_on: z.preprocess(lowerCase, severitySchema).optional(),
      reviewers: names.transform((entries) => entries.map(readPolicyReviewer)).optional(),
      quorum: count.optional(),
      require_person: z.boolean().optional(),
      full_rounds: z.boolean().optional(),
      max_rounds: count.optional(),
      signers: z.string().min(1).optional(),
    })
    .optional(),
});

const trustedSchema = sharedSchema.extend({
  reviewers: z.record(z.string(), reviewerSchema).optional(),
  author: z.string().min(1).optional(),
  checks: z.record(z.string(), z.string().min(1)).optional(),
  prove: z.boolean().optional(),
  prove_timeout: z.number().positive().optional(),
  max_tokens: count.optional(),
  keep_days: count.optional(),
});

export type ConfigFile = z.infer<typeof trustedSchema>;

export function parseConfig(text: string, file: string, trusted: boolean): ConfigFile {
  return parseWith(trusted ? trustedSchema : sharedSchema, text, file);
}

/** Only `base` and `policy` are taken from the base branch, so a mistake in its other settings can be fixed locally. */
export function parseBaseConfig(text: string, file: string): ConfigFile {
  return parseWith(z.object({ base: sharedSchema.shape.base, policy: sharedSchema.shape.policy }), text, file);
}

function parseWith(schema: z.ZodType, text: string, file: string): ConfigFile {
  const fail = (problem: string): GainsayError => new GainsayError('bad-config', `${file}: ${problem}`);
  const { data, error } = schema.safeParse(parseYaml(text, fail) ?? {});
  const [issue] = error?.issues ?? [];
  if (!issue) return data as ConfigFile;
  if (issue.code !== 'unrecognized_keys') {
    throw fail(`${issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the top level'} is wrong. ${issue.message}.`);
  }
  const key = [...issue.path, issue.keys[0]].join('.');
  if (Object.hasOwn(trustedSchema.shape, key)) {
    throw fail(`"${key}" is not accepted from a repository. Put it in your own configuration, or give --config FILE.`);
  }
  throw fail(
    `"${key}" is not a setting. Settings are in lower case, and are listed in Gainsay's docs/configuration.md.`,
  );
}

/** The name of any registered CLI is a spec, so that no other reviewer can pass for it by taking that name. */
function readPolicyReviewer(entry: string): PolicyReviewer {
  const cli = findCli(entry);
  return { kind: cli || entry.includes(':') ? 'spec' : 'name', text: cli?.name ?? entry };
}

function parseYaml(text: string, fail: (problem: string) => GainsayError): unknown {
  try {
    const document = parseDocument(normalized(text));
    if (document.errors[0]) throw document.errors[0];
    // A key with nothing after it is as good as absent.
    return document.toJS({ reviver: (_, value) => value ?? undefined });
  } catch (error) {
    throw fail(`this is not valid YAML. ${errorMessage(error).split('\n')[0]?.replace(/:$/, '.')}`);
  }
}
