// biome-ignore lint/style/noRestrictedImports: it loads the rules on first use, and reads nothing else.
import { createRequire } from 'node:module';
import type { Credential } from './credential.js';

/*
 * Secretlint's recommended rules, called directly. Its engine is asynchronous, while a ledger transaction is not, and
 * it obeys `secretlint-disable` comments, which would let reviewed text turn masking off.
 */

type Preset = typeof import('@secretlint/secretlint-rule-preset-recommend');
type Rule = Preset['rules'][number];

/** The rules that are used, by the last part of their id. `patterns.ts` says why it stands in for the others. */
const KINDS: Record<string, string> = {
  '1password': '1Password token',
  anthropic: 'Anthropic API key',
  github: 'GitHub token',
  linear: 'Linear API key',
  npm: 'npm token',
  openai: 'OpenAI API key',
  sendgrid: 'SendGrid API key',
  shopify: 'Shopify token',
  slack: 'Slack token',
};

const PREFIXES = [
  'gh[pousr]_',
  'github_pat_',
  'lin_api_',
  'npm_(?=[A-Za-z0-9]{36})',
  'ops_ey',
  String.raw`SG\.`,
  'shp(?:at|ca|pa|ss)_',
  String.raw`sk-(?=ant-|proj-|svcacct-|admin-|\w{20}T3BlbkFJ)`,
  'x(?:ox[abopr]|app)-',
  String.raw`https://hooks\.slack\.com/`,
];

/** The rules see only these short words. That keeps their time linear, and most commands never load them. */
export const POSSIBLE_TOKEN = new RegExp(String.raw`(?:${PREFIXES.join('|')})[\w.+/=-]{16,1500}`, 'g');

let scanners: ((word: string) => Credential[])[] | undefined;

export function findTokens(text: string): Credential[] {
  return [...text.matchAll(POSSIBLE_TOKEN)].flatMap(({ 0: word, index }) => {
    scanners ??= loadScanners();
    return scanners
      .flatMap((scan) => scan(word))
      .map(({ kind, start, end }) => ({ kind, start: index + start, end: index + end }));
  });
}

function loadScanners(): NonNullable<typeof scanners> {
  const require = createRequire(import.meta.url);
  const { rules }: Preset = require('@secretlint/secretlint-rule-preset-recommend');
  return rules.flatMap((rule) => {
    const kind = KINDS[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
    return kind ? [makeScanner(rule, kind)] : [];
  });
}

function makeScanner(rule: Rule, kind: string): (word: string) => Credential[] {
  const found: Credential[] = [];
  const context = {
    createTranslator: () => () => null,
    report: ({ range: [start, end] }: { range: [number, number] }) => found.push({ kind, start, end }),
  };
  const { file } = rule.create(context as never, {});
  return (content) => {
    file?.({ content, filePath: 'text' } as never);
    return found.splice(0);
  };
}
