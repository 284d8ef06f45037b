/** Prices are in cents. */
function total(items) {
  return items.reduce((sum, { price, count }) => sum + price * count, 0);
}

/** What each person pays when they share a bill. */
function split(cents, people) {
  return Array.from({ length: people }, () => Math.round(cents / people));
}

module.exports = { total, split };
