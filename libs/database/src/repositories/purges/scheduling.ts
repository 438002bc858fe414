import { EARLIEST_DUE_ROWS } from '../queue/due-endpoints.ts';

export const SCHEDULE_ENDPOINTS = {
  name: 'schedule-endpoint-purge',
  text: /* sql */ `
    WITH cancelled AS (DELETE FROM replays WHERE endpoint = ANY (@endpoints::bigint[]))
    INSERT INTO purges (endpoint) SELECT unnest(@endpoints)`,
};

export const FIND_TENANT_ENDPOINTS = {
  name: 'find-tenant-endpoints',
  text: 'SELECT key FROM endpoints WHERE contract = @contract AND tenant = @tenant',
};

export const SCHEDULE_TENANT = {
  name: 'schedule-tenant-erasure',
  text: 'INSERT INTO purges (contract, tenant, kept_type) VALUES (@contract, @tenant, @retainedType)',
};

export const SCHEDULE_ORPHAN_PURGES = {
  name: 'schedule-orphan-purges',
  text: /* sql */ `
    WITH RECURSIVE ${EARLIEST_DUE_ROWS}
    INSERT INTO purges (endpoint)
    SELECT endpoint FROM earliest
    WHERE endpoint > 0 AND (SELECT key FROM endpoints WHERE key = earliest.endpoint) IS NULL
      AND NOT EXISTS (SELECT FROM purges WHERE endpoint = earliest.endpoint)
    RETURNING endpoint`,
};
