import type { PreparedEvent } from '#lib/contract';
import { type IngestOffset, type PositionUpdate, type Transaction } from '#lib/database';

/** A `conflict` has the identity of an earlier event but other content. */
export type Outcome = 'accepted' | 'repeated' | 'unmatched' | 'unknown_tenant' | 'conflict';

/** One entry for each processed event. */
export interface EventResults {
  outcomes: Outcome[];
  /** The endpoints that match the event. For a duplicate, those that match it at present. */
  endpointCounts: number[];
}

/** What is committed atomically with a partition's events. */
export interface Checkpoint {
  position: PositionUpdate;
  storeRejections: ((transaction: Transaction) => Promise<void>) | undefined;
}

export interface Submission {
  events: PreparedEvent[];
  /** If true, either all events are stored or none. Otherwise a batch may store only a prefix. */
  allOrNone?: boolean;
  /** The Kafka timestamp of each event. */
  timestamps?: number[] | undefined;
  source?: {
    expectedPosition: IngestOffset;
    /** Called for each write attempt, with the outcomes of the prefix that it stores. */
    createCheckpoint(outcomes: Outcome[]): Checkpoint;
  };
}

/**
 * `deferred`: the batch had no capacity left for it. `oversized`: it is all-or-none and exceeds a whole batch.
 * `position_changed`: its `expectedPosition` is not the stored one.
 */
export type SubmissionResult = EventResults | 'deferred' | 'oversized' | 'position_changed';
