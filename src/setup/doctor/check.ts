import type { Workspace } from '../../workspace/workspace.js';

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

/** Aborts after `seconds`, or when the user interrupts. */
export function deadline({ signal }: Workspace, seconds: number): AbortSignal {
  const controller = new AbortController();
  // A timeout signal that only `any` refers to may be collected before it fires.
  setTimeout(() => controller.abort(new Error(`It gave no answer in ${seconds} s.`)), seconds * 1000).unref();
  return AbortSignal.any(signal ? [controller.signal, signal] : [controller.signal]);
}
