import type { TokenCache } from './auth/token-cache.ts';

export interface PasswordAuthentication {
  mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512';
  username: string;
  password: string;
}

export interface BearerAuthentication {
  mechanism: 'oauthbearer';
  tokens: TokenCache;
  /** SASL extensions as `name=value`. */
  extensions?: string[];
}

export interface KafkaOptions {
  brokers: string[];
  clientId: string;
  /** PEM text. An empty object turns TLS on with the system's CAs. */
  tls?: { ca?: string; cert?: string; key?: string };
  sasl?: PasswordAuthentication | BearerAuthentication;
  /** For the topics that this client creates. Default: 3, or the broker count if that is lower. */
  replicationFactor?: number;
}

export interface TopicSpec {
  name: string;
  partitions: number;
  retentionMs: number;
}

export interface TopicPartition {
  topic: string;
  partition: number;
}

export interface Position extends TopicPartition {
  /** Distinguishes a topic from an earlier one with the same name. Empty on brokers without topic ids. */
  topicId: string;
  offset: number;
}

/** A number is a time in epoch milliseconds: the first offset at or after it, or the end if there is none. */
export type OffsetQuery = 'start' | 'end' | number;

export type TopicStatus = 'ok' | 'missing' | 'unauthorized';

export interface OutgoingRecord {
  topic: string;
  /** By default chosen from the key, as Java's producer does. */
  partition?: number;
  /** For a record without `partition` or `key`: the preferred partition, modulo the count. Another is used if it fails. */
  partitionHint?: number;
  key?: Buffer | string | null;
  value: Buffer | string | null;
  headers?: Record<string, Buffer | string>;
}

/** Its buffers are views of a whole fetch response, so copy any that are retained. */
export interface IncomingRecord {
  offset: number;
  key: Buffer | null;
  value: Buffer | null;
  headers: Readonly<Record<string, Buffer | undefined>>;
  timestamp: number;
  /** Why the content is missing, when this is a placeholder for records that could not be decoded. */
  unreadable?: string;
  /** Set with `unreadable`: the offset after the last record that this placeholder covers. */
  endOffset?: number;
}

export interface RecordBatch extends TopicPartition {
  topicId: string;
  /** Empty only with a `positionStore`, for offsets that hold only transaction markers or aborted records. */
  records: IncomingRecord[];
  /** The partition's position before this batch. */
  startOffset: number;
  /** The partition's position after this batch. */
  endOffset: number;
  /** Call when the `positionStore` is not at the expected offset. Drops this batch and the prefetched ones. */
  seekToStoredPosition(): void;
  /** Leaves the records from `index` on unconsumed, and pauses the partition until the result is called. */
  deferFrom(index: number): () => void;
}

export type BatchHandler = (batch: RecordBatch) => Promise<unknown>;

export interface StoredPosition extends Position {
  /** Where reading continues if `topicId` or `offset` is invalid, in epoch milliseconds. 0 is the first record. */
  resumeTimestamp: number;
  /** Identify the last record that was handled, if any. `replacePosition` clears them. */
  lastRecordOffset?: number | null;
  lastRecordTimestamp?: number | null;
}

export const POSITION_RESET_REASONS = [
  'position_changed',
  'topic_replaced',
  'offset_out_of_range',
  'log_truncated',
] as const;

export type PositionResetReason = (typeof POSITION_RESET_REASONS)[number];

/** Positions that are stored outside Kafka, atomically with the handler's results. */
export interface PositionStore {
  /** Where a topic without positions begins: at the group's offsets if allowed, else `offsets`, else `timestamp`. */
  getTopicStart(topic: string): {
    topicId: string;
    offsets: number[];
    timestamp: number;
    usesGroupOffsets: boolean;
  };
  readPositions(topics: string[]): Promise<StoredPosition[]>;
  /** Leaves existing positions unchanged. */
  addPositions(positions: StoredPosition[]): Promise<void>;
  /** A compare-and-set. `expiredCount` is the number of offsets that Kafka deleted before they were read. */
  replacePosition(expected: Position, next: StoredPosition, expiredCount: number): Promise<boolean>;
  onReset(topic: string, reason: PositionResetReason): void;
}

export interface Subscription {
  groupId: string;
  /** The topics need not exist yet. */
  topics: string[];
  /** How long the broker may hold an empty fetch. At most a second, since heartbeats are sent between fetches. */
  maxWaitMs?: number;
  /** Overrides the group's offsets, which are still committed. The handler must advance its positions. */
  positionStore?: PositionStore;
  /** Called with the whole assignment after every join, and `[]` on stopping or on losing the membership. */
  onAssignment?(partitions: TopicPartition[]): void;
  /** Called every second with the number of records in this member's partitions that are not yet handled. */
  onLag?(topic: string, recordCount: number): void;
}

/** Reads every partition from its end, and commits nothing. `onAssignment` reports the partitions being read. */
export interface GrouplessSubscription extends Pick<
  Subscription,
  'topics' | 'maxWaitMs' | 'onAssignment' | 'onLag'
> {
  groupId: null;
}

export interface Consumer {
  readonly ready: boolean;
  /** Waits for the handler calls in progress. */
  stop(): Promise<void>;
}
