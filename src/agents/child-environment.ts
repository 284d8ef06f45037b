import { homedir } from 'node:os';
import { type Environment, NESTED_VARIABLE } from './agent.js';

/** Where a user's files and keyring are, and how their network is reached. */
export const USER_VARIABLES = [
  ...['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME', 'XDG_RUNTIME_DIR'],
  // A Linux keyring is reached over the session bus.
  'DBUS_SESSION_BUS_ADDRESS',
  ...['HTTP_PROXY', 'HTTPS_PROXY', 'ALL_PROXY', 'NO_PROXY'],
  ...['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR', 'REQUESTS_CA_BUNDLE', 'CURL_CA_BUNDLE'],
];

/** What any program needs to start. A final `*` matches any ending. */
export const BASIC_VARIABLES = [
  ...['PATH', 'HOME', 'USER', 'LOGNAME', 'SHELL', 'TZ', 'LANG', 'LANGUAGE', 'LC_*', 'TMPDIR', 'TMP', 'TEMP'],
  ...['SYSTEMROOT', 'SYSTEMDRIVE', 'WINDIR', 'COMSPEC', 'PATHEXT', 'USERNAME', 'USERPROFILE', 'HOMEDRIVE', 'HOMEPATH'],
  ...['APPDATA', 'LOCALAPPDATA', 'PROGRAMDATA', 'PROGRAMFILES', 'PROGRAMFILES(X86)'],
];

/** On Windows, agent CLIs ignore the HOME that some shells set. */
export function findHome(env: Environment): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();
}

/** The variables of `env` that `names` allows. Case is ignored, for Windows and for `https_proxy`. */
export function pickVariables(env: Environment, names: string[]): Environment {
  const patterns = names.map((name) => name.toUpperCase());
  const allowed = (name: string): boolean =>
    patterns.some((pattern) => (pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
  return Object.fromEntries(
    Object.entries(env).filter(([name, value]) => value !== undefined && allowed(name.toUpperCase())),
  );
}

/** A child's whole environment: the basics, the variables in `names`, and the one that says that it runs under Gainsay. */
export function childEnvironment(env: Environment, names: string[]): Environment {
  return {
    ...pickVariables(env, [...BASIC_VARIABLES, ...USER_VARIABLES, ...names]),
    [NESTED_VARIABLE]: '1',
    // Otherwise cmd.exe, which starts every CLI from npm, would take `node` from among the reviewed files.
    ...(process.platform === 'win32' && { NoDefaultCurrentDirectoryInExePath: '1' }),
  };
}
