export interface Check {
  kind: 'git' | 'config' | 'reviewer' | 'panel' | 'sandbox' | 'isolation';
  name: string;
  /** A warning does not stop a review. `absent` is an agent CLI that is not installed, and that nothing asks for. */
  state: 'ok' | 'warning' | 'absent' | 'inconclusive' | 'failed';
  detail: string;
  /** What to do, where `detail` does not say. */
  cure: string | null;
  /** For a reviewer that could be examined. Each is null where it does not apply, or cannot be told. */
  version?: string | null;
  tested_version?: string | null;
  signed_in?: boolean | null;
}
