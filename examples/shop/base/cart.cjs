/** Prices are in cents. */
function total(items) {
  return items.reduce((sum, { price, count }) => sum + price * count, 0);
}

module.exports = { total };
