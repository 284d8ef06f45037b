/** Where a credential's value is in a text. It never spans lines: a private key has one of these for each line. */
export interface Credential {
  /** In words for a finding, such as "GitHub token". */
  kind: string;
  start: number;
  end: number;
  /** For a password in a URL, whose it is. */
  account?: { user: string; host: string } | undefined;
}
