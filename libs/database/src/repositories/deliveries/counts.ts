import { COUNT_CAP } from '../queue/counts.ts';
import type { StoredDelivery } from './lists.ts';

/** The maximum number of completed deliveries that one chart counts. */
export const ACTIVITY_CAP = 100_000;

export interface ActivityCount {
  bucket: number;
  status: StoredDelivery['status'];
  count: number;
  oldest: number;
}

export const COUNT_ACTIVITY = {
  name: 'count-activity',
  text: /* sql */ `
    SELECT (created_at - @since) / @bucketMs AS bucket, status, count(*), min(created_at) AS oldest FROM (
      (SELECT created_at, status FROM delivery_log
       WHERE endpoint = @endpoint AND part = ANY (@partitionIds::integer[]) AND created_at >= @since::bigint
       ORDER BY seq DESC LIMIT ${ACTIVITY_CAP})
      UNION ALL
      (SELECT created_at, 'queued' FROM queue WHERE endpoint = @endpoint ORDER BY seq DESC LIMIT ${COUNT_CAP})
    ) newest
    WHERE created_at >= @since GROUP BY 1, 2`,
};

export const COUNT_PENDING = {
  name: 'count-pending',
  text: /* sql */ `
    SELECT
      (SELECT count(*) FROM (SELECT FROM queue WHERE endpoint = @endpoint LIMIT ${COUNT_CAP}) capped) AS queued,
      (SELECT count(*) FROM (
         SELECT FROM delivery_log
         WHERE endpoint = @endpoint AND part = ANY (@partitionIds::integer[]) AND status = 'dead'
           AND ended_at >= @deadSince::bigint
         LIMIT ${COUNT_CAP}) capped) AS dead`,
};
