export const STORE_REJECTIONS = {
  name: 'store-rejections',
  text: /* sql */ `
    INSERT INTO rejected_events AS stored
      (contract, topic, topic_id, partition, rejected_at, "offset", last_offset, code, reason, type, tenant, source_id)
    SELECT @contract, @topic, @topicId, @partition, @rejectedAt, *
    FROM unnest(@offsets::bigint[], @lastOffsets::bigint[], @codes::text[],
                @reasons::text[], @types::text[], @tenants::text[], @ids::text[])
    ON CONFLICT ON CONSTRAINT rejected_events_position DO UPDATE
    SET last_offset = excluded.last_offset, code = excluded.code, reason = excluded.reason,
        type = coalesce(excluded.type, stored.type), tenant = coalesce(excluded.tenant, stored.tenant),
        source_id = coalesce(excluded.source_id, stored.source_id)`,
};

export const READ_REJECTIONS = {
  name: 'read-rejections',
  text: /* sql */ `
    SELECT key, contract, topic, topic_id AS "topicId", partition, "offset", last_offset AS "lastOffset", code,
           reason, type, tenant, source_id AS id, rejected_at AS "rejectedAt"
    FROM rejected_events WHERE key = ANY (@keys::bigint[]) ORDER BY key DESC`,
};

export const DELETE_BY_KEY = {
  name: 'delete-rejections',
  text: 'DELETE FROM rejected_events WHERE key = ANY (@keys::bigint[]) RETURNING key',
};

export const DELETE_BY_OFFSET = {
  name: 'remove-rejections',
  text: /* sql */ `
    DELETE FROM rejected_events
    WHERE topic = @topic AND topic_id = @topicId AND partition = @partition
      AND "offset" = ANY (@offsets::bigint[])`,
};

export const EXPIRE_REJECTIONS = {
  name: 'expire-rejections',
  text: /* sql */ `
    DELETE FROM rejected_events
    WHERE key = ANY (ARRAY(SELECT key FROM rejected_events WHERE contract = @contract ORDER BY key LIMIT @limit))
      AND rejected_at < @cutoff
    RETURNING key`,
};

// Once a new tenant has the id, only the records from before the erasure are deleted.
export const ERASE_REJECTIONS = {
  name: 'erase-tenant-rejections',
  text: /* sql */ `
    WITH erased AS (
      DELETE FROM rejected_events WHERE key = ANY (ARRAY(
        SELECT key FROM rejected_events
        WHERE tenant = @tenant AND contract = @contract
          AND rejected_at <= (SELECT CASE WHEN before_seq IS NULL THEN 'infinity' ELSE created_at END
                              FROM purges WHERE key = @purgeKey)
        LIMIT @limit))
      RETURNING key
    )
    SELECT FROM erased HAVING count(*) = @limit`,
};
