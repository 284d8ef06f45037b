import { createHash } from 'node:crypto';

/* Made-up credentials of real shapes. They are assembled at run time, so that no scanner takes a test for a leak. */

function noise(seed, length, unwanted = /[^A-Za-z0-9]/g) {
  const bytes = createHash('shake256', { outputLength: length * 4 })
    .update(seed)
    .digest('base64');
  return bytes.replace(unwanted, '').slice(0, length);
}

const SHAPES = {
  'AWS access key': (seed) => `AKIA${noise(seed, 16, /[^A-Z2-7]/g)}`,
  'GitHub token': (seed) => `ghp_${noise(seed, 36)}`,
  'GitLab token': (seed) => `glpat-${noise(seed, 20)}`,
  'npm token': (seed) => `npm_${noise(seed, 36)}`,
  'PyPI token': (seed) => `pypi-AgE${noise(seed, 90)}`,
  'Slack token': (seed) => `xoxb-${noise(seed, 4, /\D/g)}90817263-${noise(seed, 24)}`,
  'Stripe live key': (seed) => `sk_live_${noise(seed, 24)}`,
  'Stripe webhook secret': (seed) => `whsec_${noise(seed, 32)}`,
  'Google API key': (seed) => `AIza${noise(seed, 35)}`,
  'Google OAuth secret': (seed) => `GOCSPX-${noise(seed, 28)}`,
  'Anthropic API key': (seed) => `sk-ant-api03-${noise(seed, 93)}AA`,
  'OpenAI API key': (seed) => `sk-${noise(seed, 20)}T3BlbkFJ${noise(`${seed}2`, 20)}`,
  'Linear API key': (seed) => `lin_api_${noise(seed, 40)}`,
  'SendGrid API key': (seed) => `SG.${noise(seed, 22)}.${noise(`${seed}2`, 43)}`,
  'Shopify token': (seed) => `shpat_${noise(seed, 32)}`,
  '1Password token': (seed) => `ops_${btoa(JSON.stringify({ key: noise(seed, 90) }))}`,
};

export const KINDS = Object.keys(SHAPES);

export function token(seed, kind = 'GitHub token') {
  return SHAPES[kind](seed);
}

export function password(seed, length = 14) {
  return noise(seed, length);
}

/** `body` is its secret lines, and `lines` has the header and the footer too. */
export function privateKey(seed, length = 3) {
  const edge = (word) => `-----${word} RSA PRIVATE KEY-----`;
  const full = Array.from({ length }, (_, at) => `M${noise(`${seed}${at}`, 63, /=/g)}`);
  const body = [...full, `Q${noise(seed, 9)}==`];
  const lines = [edge('BEGIN'), ...body, edge('END')];
  return { body, lines, text: lines.join('\n') };
}
