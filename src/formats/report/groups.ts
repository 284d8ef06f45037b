import { AUTHORITATIVE_BASES, CODING_ACTIONS, isOneOf, PROTECTED_VERDICTS, UNRESOLVED_VERDICTS } from './vocabulary.js';

export const isProtected = (verdict: string): boolean => isOneOf(PROTECTED_VERDICTS, verdict);
export const isUnresolved = (verdict: string): boolean => isOneOf(UNRESOLVED_VERDICTS, verdict);
export const isActionable = (action: string): boolean => isOneOf(CODING_ACTIONS, action);
export const isAuthoritative = (basis: string): boolean => isOneOf(AUTHORITATIVE_BASES, basis);
