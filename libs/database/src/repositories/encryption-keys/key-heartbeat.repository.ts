import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

const SAVE_HEARTBEAT = {
  name: 'save-key-heartbeat',
  text: /* sql */ `
    INSERT INTO sealing_keys (process, key_id, expires_at)
    VALUES (@processId, @keyId, now() + @durationMs * interval '1 ms')
    ON CONFLICT (process) DO UPDATE SET expires_at = excluded.expires_at`,
};

const DELETE_HEARTBEAT = {
  name: 'delete-key-heartbeat',
  text: 'DELETE FROM sealing_keys WHERE process = @processId',
};

const EXPIRE_HEARTBEATS = {
  name: 'expire-key-heartbeats',
  text: 'DELETE FROM sealing_keys WHERE expires_at < now()',
};

/** The id of the key that each running process encrypts with. */
@Injectable()
export class KeyHeartbeatRepository {
  constructor(private readonly database: Database) {}

  async saveHeartbeat(heartbeat: { processId: string; keyId: string; durationMs: number }): Promise<void> {
    await this.database.hot.run(SAVE_HEARTBEAT, heartbeat);
  }

  async deleteHeartbeat(processId: string): Promise<void> {
    await this.database.hot.run(DELETE_HEARTBEAT, { processId });
  }

  async expireHeartbeats(): Promise<void> {
    await this.database.run(EXPIRE_HEARTBEATS);
  }
}
