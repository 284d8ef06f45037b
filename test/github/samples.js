import { finding } from '../support/reviewers.js';
import { code } from '../support/samples.js';
import { github } from './hub.js';

const LINES = code('price', 40);
const GUARD = "if (!user) throw new Error('Sign in');\n";
const ADDED = 'export const total = (prices) => prices.reduce(add);\n';

/** Pull request 7 drops line 1 of cart.js, adds its line 41, and adds a file. */
export const cartPull = (base = {}, head = {}) =>
  github(
    { 'cart.js': GUARD + LINES, ...base },
    { 'cart.js': LINES + ADDED, 'tax.js': 'export const rate = 19;\n', ...head },
  );

export const EMPTY_CART = finding('An empty cart throws', {
  path: 'cart.js',
  line: 41,
  quote: 'prices.reduce(add)',
  why: 'There is no start value.',
});
export const NO_GUARD = finding('Anyone may now check out', {
  severity: 'blocker',
  path: 'cart.js',
  line: 1,
  quote: GUARD.trim(),
});
export const RATE = finding('The tax rate is a percentage where a fraction is expected', {
  path: 'tax.js',
  line: 1,
  quote: 'rate = 19',
});
export const OLD_CODE = finding('This price is computed twice', {
  severity: 'minor',
  path: 'cart.js',
  line: 21,
  quote: 'export const price20 =',
});
export const NO_TESTS = finding('Nothing is tested', { severity: 'minor' });
