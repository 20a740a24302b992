import { createHash } from 'node:crypto';

/** A stream of choices that depends on its name alone. */
export class Random {
  private drawn = 0;

  constructor(private readonly name) {}

  /** A stream of its own, so that however much is drawn from it, this one stays the same. */
  fork(name) {
    return new Random(`${this.name}/${name}`);
  }

  /** Both ends are included. */
  between(least, most) {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  chance(share) {
    return this.next() < share;
  }

  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  weighted(items) {
    return this.pick(items.flatMap((item) => Array(item.weight).fill(item)));
  }

  shuffle(items) {
    const ranked = items.map((item) => ({ item, rank: this.next() }));
    return ranked.sort((a, b) => a.rank - b.rank).map(({ item }) => item);
  }

  private next() {
    return createHash('sha256').update(`${this.name}#${this.drawn++}`).digest().readUInt32BE() / 2 ** 32;
  }
}
