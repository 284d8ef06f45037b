import { posix } from 'node:path';

const CREDENTIAL_FILES = [
  /^\.env(?:\.(?!(?:.*\.)?(?:example|sample|template|dist|defaults?)$).+)?$/,
  /^(?!(?:example|sample|template)\.).+\.env$/,
  /^id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$/,
  /\.(?:pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate)$/,
  /^(?:\.envrc|\.netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials|credentials(?:\.json)?|secrets?\.(?:json|ya?ml|toml))$/,
];

/** Whether files of this name usually hold credentials. */
export function isSecretName(path: string): boolean {
  const name = posix.basename(path).toLowerCase();
  return CREDENTIAL_FILES.some((pattern) => pattern.test(name));
}
