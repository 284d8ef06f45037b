/** Prices are in cents. */
function total(items) {
  return items.reduce((sum, { price, count }) => sum + price * count, 0);
}

/** What each person pays when they share a bill. */
function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, (_, person) => share + (person < cents % people ? 1 : 0));
}

module.exports = { total, split };
