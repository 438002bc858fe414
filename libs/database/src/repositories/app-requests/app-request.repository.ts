import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

const WINDOW_MS = 60_000;

const COUNT_REQUEST = {
  name: 'count-app-request',
  text: /* sql */ `
    INSERT INTO app_requests AS counted (app_key, times) VALUES (@appKey, ARRAY[@now::bigint])
    ON CONFLICT (app_key) DO UPDATE
      SET times = ARRAY(SELECT time FROM unnest(counted.times) time WHERE time > @windowStart) || @now::bigint
      WHERE (SELECT count(*) FROM unnest(counted.times) time WHERE time > @windowStart) < @limit
    RETURNING app_key`,
};

const FIND_OLDEST_REQUEST = {
  name: 'oldest-app-request',
  text: 'SELECT min(time) AS time FROM app_requests, unnest(times) time WHERE app_key = @appKey AND time > @windowStart',
};

/** A sliding-window rate limit for each app. */
@Injectable()
export class AppRequestRepository {
  constructor(private readonly database: Database) {}

  /** Counts the request and returns null, or returns the delay in ms if the window already has `limit` requests. */
  async countRequest(request: { appKey: number; limit: number; now: number }): Promise<number | null> {
    const windowStart = request.now - WINDOW_MS;
    const parameters = { ...request, windowStart };
    if ((await this.database.run(COUNT_REQUEST, parameters)).length > 0) return null;
    const [oldest] = await this.database.run<{ time: number | null }>(FIND_OLDEST_REQUEST, parameters);
    return Math.min((oldest?.time ?? request.now) - windowStart, WINDOW_MS);
  }
}
