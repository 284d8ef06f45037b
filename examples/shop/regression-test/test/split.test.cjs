const assert = require('node:assert/strict');
const { test } = require('node:test');
const { split } = require('../cart.cjs');

test('the shares add up to the bill', () => {
  const shares = split(1000, 3);
  const paid = shares.reduce((sum, share) => sum + share);
  assert.ok(paid === 1000, `${shares.join(' + ')} is ${paid} cents, and the bill is 1000`);
});
