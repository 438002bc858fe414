import { buildPartitionLookup } from '../log-partitions/partition-lookup.ts';

/** The number of sequence values that `event_seq` reserves for a batch. */
export const SEQ_BLOCK = 4096;

/** An endpoint that may receive a tenant's events. */
export interface Route {
  tenant: string;
  endpoint: number;
  version: number;
  paused: boolean;
  eventTypes: string[] | null;
  /** An app's effective scopes at this tenant. Null for a tenant's own endpoint, which needs none. */
  scopes: string[] | null;
  filter: string | null;
}

export interface KnownEvent {
  id: string;
  digest: number;
  acceptedAt: number;
}

export interface BatchContext {
  firstSeq: number;
  /** The log partition of the query's day, or null if it does not exist yet. */
  partitionId: number | null;
  known: KnownEvent[];
  routes: Route[];
  unknownTenants: string[];
  /** The tenant ids that have been erased before, each with the real time of its last erasure. */
  erasures: { tenant: string; erasedAt: number }[];
  /** The tenants whose routes exceeded `maxRoutes`, and are incomplete or missing in `routes`. */
  omittedTenants: string[];
}

export interface BatchQuery {
  contract: string;
  /** Distinct, in order of priority: the routes of the first one are always complete. */
  tenants: string[];
  eventIds: string[];
  now: number;
  maxRoutes: number | null;
}

// OFFSET 0 prevents subquery flattening, which fixes the join order. Routes are thus in the order of @tenants.
export const READ_BATCH_CONTEXT = {
  name: 'read-batch-context',
  text: /* sql */ `
    WITH requested AS MATERIALIZED (
      SELECT input.id,
        (SELECT entitled FROM tenants WHERE id = input.id AND contract = @contract) AS entitled,
        (SELECT erased_at FROM tenant_erasure_times
          WHERE tenant_hash = hash_tenant(@contract, input.id)) AS erased_at
      FROM unnest(@tenants::text[]) input (id)
    )
    SELECT nextval('event_seq') AS "firstSeq", ${buildPartitionLookup('@contract', '@now')} AS "partitionId",
      ARRAY(SELECT id FROM requested WHERE entitled IS NULL) AS "unknownTenants",
      (SELECT coalesce(json_agg(json_build_object('tenant', id, 'erasedAt', erased_at)), '[]')
       FROM requested WHERE erased_at IS NOT NULL) AS erasures,
      (SELECT coalesce(json_agg(known), '[]') FROM (
        SELECT id, digest, accepted_at AS "acceptedAt" FROM event_keys WHERE id = ANY (@eventIds::uuid[])
      ) known) AS known,
      (SELECT coalesce(json_agg(limited), '[]') FROM (
         SELECT route.* FROM requested t,
         LATERAL (
           SELECT t.id AS tenant, key AS endpoint, version, paused_reason IS NOT NULL AS paused,
                  event_types AS "eventTypes", NULL::text[] AS scopes, filter
           FROM endpoints WHERE tenant = t.id AND contract = @contract
           UNION ALL
           SELECT t.id, e.key, e.version, e.paused_reason IS NOT NULL,
                  a.event_types, shared_scopes(a.scopes, i.scopes), e.filter
           FROM (SELECT app, scopes FROM installations WHERE tenant = t.id AND contract = @contract OFFSET 0) i,
           LATERAL (SELECT event_types, scopes FROM apps WHERE id = i.app AND contract = @contract OFFSET 0) a,
           LATERAL (SELECT key, version, paused_reason, filter FROM endpoints
                    WHERE app = i.app AND contract = @contract OFFSET 0) e
           OFFSET 0
         ) route
         WHERE t.entitled
         LIMIT @maxRoutes::integer + 1
       ) limited) AS routes`,
};

export const READ_APP_CONTEXT = {
  name: 'read-app-context',
  text: /* sql */ `
    SELECT nextval('event_seq') AS "firstSeq", ${buildPartitionLookup('@contract', '@now')} AS "partitionId",
      (SELECT coalesce(json_agg(json_build_object(
         'tenant', tenant.id, 'endpoint', key, 'version', version, 'paused', paused_reason IS NOT NULL,
         'eventTypes', NULL, 'scopes', NULL, 'filter', NULL)), '[]')
       FROM endpoints, unnest(@tenants::text[]) tenant (id) WHERE app = @app AND contract = @contract) AS routes`,
};
