/** One person's settings, and stores of keys. Their name is reason enough to keep them out of git. */
const NEVER_COMMITTED = [
  /(?:^|\/)(?:\.env|\.env\.(?:[^/]+\.)?local|\.dev\.vars|[._]netrc|\.pgpass|\.git-credentials|\.vault-token)$/,
  /(?:^|\/)id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?$/,
  /\.(?:p12|pfx|ppk|kdbx)$/,
];

const CREDENTIAL_FILES = [
  ...NEVER_COMMITTED,
  /(?:^|\/)\.(?:env|dev\.vars)\.(?!(?:[^/]*\.)?(?:example|sample|template|dist|defaults?)$)[^/]+$/,
  /(?:^|\/)(?!(?:example|sample|template)\.)[^/]+\.env$/,
  /\.(?:pem|key|jks|keystore|p8|tfstate|tfstate\.backup)$/,
  /(?:^|\/)(?:\.envrc|\.pypirc|\.htpasswd|\.my\.cnf|\.s3cfg|\.boto|\.dockercfg|\.terraformrc|terraform\.tfvars|kubeconfig)$/,
  /(?:^|\/)(?:\.?credentials(?:\.(?:json|toml|ya?ml|tfrc\.json))?|\.?secrets?\.(?:json|ya?ml|toml)|client_secret[^/]*\.json)$/,
  /(?:^|\/)(?:\.docker\/config\.json|\.kube\/config|\.config\/gh\/hosts\.yml)$/,
];

/** Projects commit these as ordinary settings, which need review. A copy that is not in git usually holds a login. */
const CREDENTIAL_FILES_IF_UNTRACKED = [
  /(?:^|\/)(?:\.npmrc|\.yarnrc(?:\.yml)?|\.secrets|auth\.json|nuget\.config|local\.settings\.json|\.m2\/settings\.xml)$/,
  /\.tfvars(?:\.json)?$/,
];

function matches(patterns: RegExp[], path: string): boolean {
  const name = path.replaceAll('\\', '/').toLowerCase();
  return patterns.some((pattern) => pattern.test(name));
}

/** Whether files of this name usually hold credentials. */
export function isSecretName(path: string): boolean {
  return matches(CREDENTIAL_FILES, path);
}

/** The same, for a file that git may not track. */
export function isSecretNameIfUntracked(path: string): boolean {
  return isSecretName(path) || matches(CREDENTIAL_FILES_IF_UNTRACKED, path);
}

export function isNeverCommitted(path: string): boolean {
  return matches(NEVER_COMMITTED, path);
}
