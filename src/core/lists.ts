/** Adds a value to the list that a map keeps under `key`. */
export function addToList<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Each item whose key an earlier item has, paired with the first item that has it. */
export function findRepeats<Item>(items: readonly Item[], getKey: (item: Item) => string): [Item, Item][] {
  const firstAt = new Map(items.map((item, at) => [getKey(item), at] as const).reverse());
  return items.flatMap((item, at): [Item, Item][] => {
    const first = firstAt.get(getKey(item)) ?? at;
    return first === at ? [] : [[item, items[first] as Item]];
  });
}

/** The items under their keys, both in the order in which they came. */
export function groupBy<Item, Key>(items: Iterable<Item>, getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addToList(groups, getKey(item), item);
  return groups;
}

export function sumBy<Item>(items: Item[], measure: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + measure(item), 0);
}
