import type { Credential } from './credential.js';

/*
 * What Secretlint's rules miss, or report without the exact place of the value. In a pattern with a group named
 * `value`, only that group is secret. Each pattern starts with fixed text, which keeps the search fast and linear.
 */

/** It holds no quote, bracket or backslash, so masking one hides no code and breaks no JSON string. */
const PASSWORD = String.raw`[\w.~!$&*+,;=%^#?:@-]{4,200}`;

const PATTERNS: [kind: string, pattern: RegExp][] = [
  // Not at the end of a longer word in capitals, unless that starts with an escape such as `%3D`.
  ['AWS access key', /A[KS]IA[A-Z0-9]{16}(?![A-Za-z0-9])(?<!(?<!%)[A-Z0-9]{22})/dg],
  [
    'AWS secret key',
    /(?:SECRET_?ACCESS_?KEY|[Ss]ecret_?[Aa]ccess_?[Kk]ey)[\\"' \t:=>]{1,40}(?<value>[A-Za-z0-9/+]{40})(?![A-Za-z0-9(])/dg,
  ],
  ['Google API key', /AIza[\w-]{35}(?![\w-])/dg],
  ['Google OAuth secret', /GOCSPX-[\w-]{28}|ya29\.[\w-]{40,2000}/dg],
  ['Stripe live key', /[sr]k_live_[A-Za-z0-9]{20,250}/dg],
  ['Stripe webhook secret', /whsec_[A-Za-z0-9]{32,100}/dg],
  ['GitLab token', /glpat-[\w-]{20,300}/dg],
  ['PyPI token', /pypi-AgE[\w-]{50,1000}/dg],
  // Secretlint knows only some of the lengths and prefixes of these two.
  ['Anthropic API key', /sk-ant-[a-z]{3,5}\d\d-[\w-]{80,200}/dg],
  ['OpenAI API key', /sk-(?:proj|svcacct|admin)-[\w-]{80,250}/dg],
  ['npm token', /(?:_authToken|:_password|:_auth)=["']?(?<value>[\w+/=-]{8,500})(?![\w.(])/dg],
  [
    'Password in a URL',
    new RegExp(String.raw`://(?<user>[\w.~%+-]{0,100}):(?<value>${PASSWORD})@(?<host>[\w.-]{1,253})`, 'dg'),
  ],
];

/** What documentation and templates put where a password goes. */
const STAND_IN = /^(?:\$[A-Za-z_]+|%\w+%|(?:my|your_?)?(?:pass(?:word)?|secret)|(.)\1+)$/i;

export const PATTERN_SOURCES = PATTERNS.map(([, { source }]) => source);

export function findByPattern(text: string): Credential[] {
  return PATTERNS.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].flatMap(({ indices, groups }) => {
      const [start, end] = indices?.groups?.value ?? indices?.[0] ?? [0, 0];
      const account = groups?.host ? { user: groups.user ?? '', host: groups.host } : undefined;
      return STAND_IN.test(text.slice(start, end)) ? [] : [{ kind, start, end, account }];
    }),
  );
}
