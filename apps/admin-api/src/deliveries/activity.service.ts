import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock } from '#lib/common';
import {
  ACTIVITY_CAP,
  type ActivityCount,
  COUNT_CAP,
  DeliveryRepository,
  getEndpointStatus,
} from '#lib/database';
import { toCappedCount } from '../endpoints/endpoint-responses.ts';
import type { AuthorizedEndpoint } from '../endpoints/endpoint-queries.service.ts';
import { formatTime } from '../http/fields.ts';
import type { ActivityQuery, activitySchema, outstandingSchema } from './delivery-schemas.ts';

const MINUTE_MS = 60_000;
const PERIODS = {
  '1h': { bucketMs: MINUTE_MS, length: 60 },
  '24h': { bucketMs: 30 * MINUTE_MS, length: 48 },
  '7d': { bucketMs: 180 * MINUTE_MS, length: 56 },
  '30d': { bucketMs: 1440 * MINUTE_MS, length: 30 },
};
const SERIES = {
  delivered: 'delivered',
  rejected: 'failed',
  dead: 'failed',
  discarded: 'discarded',
  queued: 'pending',
} as const;

/** Returns the creation time at which counting stopped, or 0 if the total is below `cap`. */
function getCutoffTime(counts: ActivityCount[], cap: number): number {
  const total = counts.reduce((sum, { count }) => sum + count, 0);
  return total < cap ? 0 : Math.min(...counts.map(({ oldest }) => oldest));
}

/** Counts an endpoint's deliveries. */
@Injectable()
export class ActivityService {
  constructor(
    private readonly deliveries: DeliveryRepository,
    private readonly clock: Clock,
  ) {}

  async getActivity(
    { endpoint }: AuthorizedEndpoint,
    { period }: ActivityQuery,
  ): Promise<z.output<typeof activitySchema>> {
    const { bucketMs, length } = PERIODS[period];
    const since = (Math.floor(this.clock.now() / bucketMs) + 1 - length) * bucketMs;
    const counts = await this.deliveries.countActivity({ endpoint, since, bucketMs });

    const buckets = Array.from({ length }, (_, index) => ({
      start: formatTime(since + index * bucketMs),
      delivered: 0,
      failed: 0,
      discarded: 0,
      pending: 0,
    }));
    // Another replica's clock may be a little ahead.
    for (const { bucket, status, count } of counts)
      buckets[Math.min(bucket, length - 1)]![SERIES[status]] += count;

    const { queued = [], completed = [] } = Object.groupBy(counts, ({ status }) =>
      status === 'queued' ? status : 'completed',
    );
    const countedFrom = Math.max(getCutoffTime(queued, COUNT_CAP), getCutoffTime(completed, ACTIVITY_CAP));
    return { bucketMs, buckets, countedFrom: formatTime(countedFrom || null) };
  }

  async countOutstanding({
    endpoint,
    contract,
  }: AuthorizedEndpoint): Promise<z.output<typeof outstandingSchema>> {
    const { resendDeadWithinMs } = contract.health;
    const isPaused = getEndpointStatus(endpoint) === 'paused';
    const deadSince = isPaused && resendDeadWithinMs ? this.clock.now() - resendDeadWithinMs : null;
    const { queued, dead } = await this.deliveries.countPending({ endpoint, deadSince });
    return { queued: toCappedCount(queued), dead: toCappedCount(dead) };
  }
}
