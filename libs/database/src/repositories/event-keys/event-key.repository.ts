import { Injectable } from '@nestjs/common';
import { toUuidArray } from '../../binary-arrays.ts';
import { Database, type Transaction } from '../../database.ts';
import { DAY_MS } from '../../time.ts';

/** How long a duplicate event is recognized. */
export const DEDUPLICATION_MS = 7 * DAY_MS;

const DELETE_EXPIRED_KEYS = {
  name: 'delete-expired-event-keys',
  text: 'DELETE FROM event_keys WHERE id = ANY (@eventIds::uuid[]) AND accepted_at <= @cutoff',
};

const COUNT_KEY_PAGES = {
  name: 'count-event-key-pages',
  text: `SELECT pg_relation_size('event_keys') / current_setting('block_size')::integer AS pages`,
};

// An index on the time would cost every event an insert, so the table is scanned by page range instead.
const EXPIRE_KEYS = {
  name: 'expire-event-keys',
  text: 'DELETE FROM event_keys WHERE ctid >= @startTid::tid AND ctid < @endTid::tid AND accepted_at <= @cutoff',
};

/** Deduplication keys, which `QueueRepository.storeBatch` inserts. */
@Injectable()
export class EventKeyRepository {
  constructor(private readonly database: Database) {}

  /** Allows events to be stored again after their keys have expired. */
  async deleteExpiredKeys(
    { eventIds, now }: { eventIds: string[]; now: number },
    transaction?: Transaction,
  ): Promise<void> {
    const parameters = { eventIds: toUuidArray(eventIds), cutoff: now - DEDUPLICATION_MS };
    await (transaction ?? this.database.hot).run(DELETE_EXPIRED_KEYS, parameters);
  }

  async countPages(): Promise<number> {
    return (await this.database.run<{ pages: number }>(COUNT_KEY_PAGES))[0]!.pages;
  }

  /** Deletes the keys older than `DEDUPLICATION_MS` in a range of the table's pages. */
  async expireKeys({
    firstPage,
    pageCount,
    now,
  }: {
    firstPage: number;
    pageCount: number;
    now: number;
  }): Promise<void> {
    await this.database.run(EXPIRE_KEYS, {
      startTid: `(${firstPage},0)`,
      endTid: `(${firstPage + pageCount},0)`,
      cutoff: now - DEDUPLICATION_MS,
    });
  }
}
