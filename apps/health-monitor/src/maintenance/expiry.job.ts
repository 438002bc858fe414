import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import {
  EventKeyRepository,
  KeyHeartbeatRepository,
  LeaseRepository,
  TokenExpiryRepository,
} from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';

const INTERVAL_MS = 60_000;
/** Duration of one full scan of `event_keys`, whatever its size, so that expiry keeps up with any event rate. */
const FULL_SCAN_MS = 6 * 3_600_000;
const CHUNK_PAGES = 128;

/** Deletes expired deduplication keys, portal tokens and leases. */
@Injectable()
export class ExpiryJob extends BackgroundJob {
  private lastScanAt: number;
  private nextPage: number | undefined;

  constructor(
    private readonly eventKeys: EventKeyRepository,
    private readonly tokens: TokenExpiryRepository,
    private readonly keyHeartbeats: KeyHeartbeatRepository,
    private readonly leases: LeaseRepository,
    clock: Clock,
    log: Log,
  ) {
    super('expiry', INTERVAL_MS, clock, log);
    this.lastScanAt = clock.now() - INTERVAL_MS;
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    const now = this.clock.now();
    await this.tokens.expireTokens(now);
    await this.keyHeartbeats.expireHeartbeats();
    await this.leases.expireEndpointLeases();
    await this.scanEventKeys(now, stopping);
  }

  private async scanEventKeys(now: number, stopping: AbortSignal): Promise<void> {
    const chunkCount = Math.ceil((await this.eventKeys.countPages()) / CHUNK_PAGES);
    const fraction = Math.min((now - this.lastScanAt) / FULL_SCAN_MS, 1);
    // A random start, so that frequent restarts don't leave the same pages unscanned.
    this.nextPage ??= Math.floor(Math.random() * chunkCount) * CHUNK_PAGES;
    for (let remaining = Math.ceil(chunkCount * fraction); remaining > 0 && !stopping.aborted; remaining--) {
      if (this.nextPage >= chunkCount * CHUNK_PAGES) this.nextPage = 0;
      await this.eventKeys.expireKeys({ firstPage: this.nextPage, pageCount: CHUNK_PAGES, now });
      this.nextPage += CHUNK_PAGES;
    }
    this.lastScanAt = now;
  }
}
