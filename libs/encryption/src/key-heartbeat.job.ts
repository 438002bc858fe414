import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { KeyHeartbeatRepository } from '#lib/database';
import { BackgroundJob, Log } from '#lib/observability';
import { Keyring } from './keyring.ts';

const INTERVAL_MS = 20_000;
const HEARTBEAT_DURATION_MS = 3 * INTERVAL_MS;

/** Records the key that this process encrypts with, so that re-encryption waits until a rollout has ended. */
@Injectable()
export class KeyHeartbeatJob extends BackgroundJob {
  private readonly processId = randomUUID();

  constructor(
    private readonly heartbeats: KeyHeartbeatRepository,
    private readonly keyring: Keyring,
    clock: Clock,
    log: Log,
  ) {
    super('encryption-key-heartbeat', INTERVAL_MS, clock, log);
  }

  override async onApplicationShutdown(): Promise<void> {
    await super.onApplicationShutdown();
    // If the database is unavailable, the row expires.
    await this.heartbeats.deleteHeartbeat(this.processId).catch(() => {});
  }

  protected work(): Promise<void> {
    return this.heartbeats.saveHeartbeat({
      processId: this.processId,
      keyId: this.keyring.newestKeyId,
      durationMs: HEARTBEAT_DURATION_MS,
    });
  }
}
