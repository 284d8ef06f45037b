import type { Finding } from '../../core/case.js';

/** Whether the author rebutted or deferred it. */
export function isDeclined({ state, disposition }: Finding): boolean {
  return state !== 'open' && state !== 'addressed' && disposition?.workflow !== 'review';
}
