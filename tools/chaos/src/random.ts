import { hash } from 'node:crypto';

/** Returns a number in [0, 1) that depends only on `seed` and `labels`, and therefore not on timing. */
export function getRandom(seed: number, ...labels: (string | number)[]): number {
  return parseInt(hash('md5', `${seed}/${labels.join('/')}`).slice(0, 8), 16) / 2 ** 32;
}

/** `random` is in [0, 1). */
export function pickItem<Item>(items: readonly Item[], random: number): Item {
  return items[Math.floor(random * items.length)]!;
}
