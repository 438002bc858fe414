import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

export interface LeaseRequest {
  owner: string;
  /** Null removes the owner from the live dispatchers. */
  heartbeat: number | null;
  shards: number[];
  /** Endpoints outside `shards` that still have requests in flight or unwritten results. */
  endpoints: number[];
  durationMs: number;
}

export interface LeaseRenewal {
  grantedShards: number[];
  /** The ids of the other live dispatchers. */
  peers: string[];
  /** The owner's stored heartbeat before this renewal. */
  previousHeartbeat: number | null;
}

// Leases use the database's clock, which all dispatchers share.
const RENEW_LEASES = {
  name: 'renew-leases',
  text: /* sql */ `
    WITH registered AS (
      INSERT INTO dispatchers (id, heartbeat, expires_at)
      SELECT @owner::uuid, @heartbeat::bigint, now() + @durationMs * interval '1 millisecond'
        WHERE @heartbeat IS NOT NULL
      ON CONFLICT (id) DO UPDATE SET heartbeat = excluded.heartbeat, expires_at = excluded.expires_at
    ), deregistered AS (
      DELETE FROM dispatchers WHERE id = ANY (ARRAY(
        SELECT id FROM dispatchers WHERE CASE WHEN id = @owner THEN @heartbeat IS NULL ELSE expires_at < now() END
        FOR UPDATE SKIP LOCKED))
    ), endpoints_released AS (
      DELETE FROM lane_leases WHERE owner = @owner AND endpoint <> ALL (@endpoints::bigint[])
    ), endpoints_held AS (
      INSERT INTO lane_leases (endpoint, owner, expires_at)
      SELECT unnest(@endpoints), @owner, now() + @durationMs * interval '1 millisecond'
      ON CONFLICT (owner, endpoint) DO UPDATE SET expires_at = excluded.expires_at
    ), shards_released AS (
      DELETE FROM shard_leases WHERE owner = @owner AND shard <> ALL (@shards::integer[])
    ), granted AS (
      INSERT INTO shard_leases AS lease (shard, owner, expires_at)
      SELECT requested, @owner, now() + @durationMs * interval '1 millisecond' FROM unnest(@shards) requested
      -- A conflict locks the row even without an update, and two dispatchers that swap shards would deadlock.
      WHERE NOT EXISTS (SELECT FROM shard_leases WHERE shard = requested AND owner <> @owner
        AND expires_at >= now())
      ON CONFLICT (shard) DO UPDATE SET owner = excluded.owner, expires_at = excluded.expires_at
        WHERE lease.owner = excluded.owner OR lease.expires_at < now()
      RETURNING shard
    )
    SELECT ARRAY(SELECT shard FROM granted) AS "grantedShards",
           ARRAY(SELECT id::text FROM dispatchers WHERE id <> @owner AND expires_at >= now()) AS peers,
           (SELECT heartbeat FROM dispatchers WHERE id = @owner) AS "previousHeartbeat"`,
};

const READ_PEER_ENDPOINT_LEASES = {
  name: 'read-peer-endpoint-leases',
  text: 'SELECT endpoint FROM lane_leases WHERE owner <> @owner AND expires_at >= now()',
};

const EXPIRE_ENDPOINT_LEASES = {
  name: 'expire-endpoint-leases',
  text: 'DELETE FROM lane_leases WHERE expires_at < now()',
};

/** The live dispatchers, and their shard and endpoint leases. */
@Injectable()
export class LeaseRepository {
  constructor(private readonly database: Database) {}

  /** Stores the heartbeat, leases `endpoints` and the available `shards`, and releases the owner's other leases. */
  async renewLeases(request: LeaseRequest): Promise<LeaseRenewal> {
    return (await this.database.hot.run<LeaseRenewal>(RENEW_LEASES, request))[0]!;
  }

  /** Call it after `renewLeases`: only a later snapshot is certain to include the previous shard owner's leases. */
  async readPeerEndpoints(owner: string): Promise<number[]> {
    const rows = await this.database.hot.run<{ endpoint: number }>(READ_PEER_ENDPOINT_LEASES, { owner });
    return rows.map(({ endpoint }) => endpoint);
  }

  async expireEndpointLeases(): Promise<void> {
    await this.database.run(EXPIRE_ENDPOINT_LEASES);
  }
}
