import { stripVTControlCharacters } from 'node:util';
import { maskCredentials } from '../credentials/mask.js';
import type { Environment } from './agent.js';

const MAX_CAUSE_LENGTH = 220;
const HIDDEN = '[hidden]';
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|HEADERS/i;
/** Shorter values are switches and placeholders, and hiding them would make the message unreadable. */
const MIN_SECRET_LENGTH = 6;
/** Keys that Gainsay never saw, such as a CLI's login, can be known only by their shape. */
const SECRET_SHAPE = /\b(?:sk-|AIza|ya29\.|eyJ)[\w*.-]{8,}|(?<=\bBearer |[?&](?:api[_-]?)?key=)[\w*.~+/=-]{8,}/g;
const URL_LOGIN = /(?<=:\/\/)[^\s/@]+(?=@)/g;

/** The values in `env` that must never be published: those named like a secret, and those of `others`. */
export function secretsIn(env: Environment, others: string[] = []): string[] {
  return Object.entries(env)
    .flatMap(([name, value]) => (value && (SECRET_NAME.test(name) || others.includes(name)) ? [value.trim()] : []))
    .filter((value) => value.length >= MIN_SECRET_LENGTH)
    .sort((a, b) => b.length - a.length);
}

export function withoutSecrets(text: string, secrets: string[]): string {
  const hidden = secrets
    .reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text)
    .replace(SECRET_SHAPE, HIDDEN)
    .replace(URL_LOGIN, HIDDEN);
  return maskCredentials(hidden);
}

/** One short line for the shared ledger. Secrets are hidden before it is shortened, which could leave half of one. */
export function formatError(cause: string, cure: string | undefined, secrets: string[]): string {
  const line = withoutSecrets(stripVTControlCharacters(cause), secrets)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
  const short = line.length > MAX_CAUSE_LENGTH ? `${line.slice(0, MAX_CAUSE_LENGTH)}…` : line;
  return cure ? `${short.replace(/\.$/, '')}. ${cure}.` : short;
}

/** The last lines of a program's standard error, which is where it says why it failed. Stack frames are skipped. */
export function lastLines(stderr: string): string {
  const lines = stderr.split(/[\r\n]+/).filter((line) => /\w/.test(line) && !/^\s+at |^Node\.js v\d/.test(line));
  let words = lines.pop() ?? '';
  for (const line of lines.slice(-2).reverse()) {
    if (line.length + words.length > MAX_CAUSE_LENGTH - 50) break;
    words = `${line}\n${words}`;
  }
  return words;
}
