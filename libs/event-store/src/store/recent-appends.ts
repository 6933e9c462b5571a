import { LRUCache } from 'lru-cache';
import type { Recorded } from '#libs/kernel';
import { type EventPage, type Link, PAGE_EVENTS } from './chain.js';

const MAX_BYTES = 16 * 1024 * 1024;

interface Append {
  readonly events: readonly Recorded[];
  readonly last: Link;
  readonly bytes: number;
}

/**
 * What this node has just stored, which spares its projections reading and parsing it again. An append
 * is found by the hash that it extends, so it can only ever continue the right stream at the right place.
 */
export class RecentAppends {
  private readonly byPreviousHash = new LRUCache<string, Append>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
  });

  add(previous: Link, append: Append): void {
    this.byPreviousHash.set(previous.hash, append);
  }

  /** Gives each append once. Undefined means that the store must be asked. */
  takeAfter(link: Link): EventPage | undefined {
    const events: Recorded[] = [];
    let last = link;
    while (events.length < PAGE_EVENTS) {
      const append = this.byPreviousHash.get(last.hash);
      if (!append) break;
      this.byPreviousHash.delete(last.hash);
      events.push(...append.events);
      last = append.last;
    }
    return last === link ? undefined : { events, last, isFull: events.length >= PAGE_EVENTS };
  }
}
