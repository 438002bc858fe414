/** Dispatchers lease endpoints in this many shards. It is independent of the topics' partition counts. */
export const SHARD_COUNT = 16;

export function getShard(endpoint: number): number {
  return endpoint % SHARD_COUNT;
}

const HOUR_MS = 3_600_000;
const DELAYS_MS = { '1h': HOUR_MS, '10m': 600_000, '1m': 60_000, '10s': 10_000, '2s': 2_000, '500ms': 500 };
const WORKER_PARTITIONS = 2;

/** Aviso's own topics and consumer groups. */
export class Topics {
  readonly deliveries: string;
  readonly health: string;
  readonly notices: string;
  /** Longest first. */
  readonly delays: { name: string; delayMs: number }[];

  constructor(private readonly prefix: string) {
    this.deliveries = `${prefix}.deliveries`;
    this.health = `${prefix}.health`;
    this.notices = `${prefix}.notices`;
    this.delays = Object.entries(DELAYS_MS).map(([label, delayMs]) => ({
      name: `${prefix}.delay.${label}`,
      delayMs,
    }));
  }

  getGroupId(service: string): string {
    return `${this.prefix}.${service}`;
  }

  /** The topic with the longest delay up to `remainingMs`, or else the one with the shortest delay. */
  selectDelayTopic(remainingMs: number): { name: string; delayMs: number } {
    return this.delays.find(({ delayMs }) => delayMs <= remainingMs) ?? this.delays.at(-1)!;
  }

  getDefinitions(): { name: string; partitions: number; retentionMs: number }[] {
    // Older messages are useless, since the overdue scan has found their deliveries.
    const retentionMs = 6 * HOUR_MS;
    return [
      { name: this.deliveries, partitions: SHARD_COUNT, retentionMs },
      { name: this.health, partitions: WORKER_PARTITIONS, retentionMs },
      { name: this.notices, partitions: WORKER_PARTITIONS, retentionMs: 30 * 24 * HOUR_MS },
      ...this.delays.map(({ name }) => ({ name, partitions: WORKER_PARTITIONS, retentionMs })),
    ];
  }
}
