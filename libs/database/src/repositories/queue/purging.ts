export const FIND_CHUNK_END = {
  name: 'find-delivery-chunk-end',
  text: /* sql */ `
    SELECT least(
      (SELECT seq FROM queue WHERE endpoint = @endpoint AND seq > @afterSeq ORDER BY seq OFFSET @limit LIMIT 1),
      (SELECT seq FROM delivery_log WHERE endpoint = @endpoint AND seq > @afterSeq
        ORDER BY seq OFFSET @limit LIMIT 1)) AS seq`,
};

export const DELETE_DELIVERIES = {
  name: 'delete-deliveries',
  text: /* sql */ `
    WITH queued AS (DELETE FROM queue WHERE endpoint = @endpoint AND seq > @afterSeq AND seq <= @lastSeq)
    DELETE FROM delivery_log WHERE endpoint = @endpoint AND seq > @afterSeq AND seq <= @lastSeq`,
};

// One snapshot covers the queue and the log, so a retained delivery is found even while it moves between them.
// A delivery that moves during the statement escapes both deletes, so its body stays until the next round.
export const ERASE_EVENTS = {
  name: 'erase-tenant-events',
  text: /* sql */ `
    WITH queued AS (
      DELETE FROM queue WHERE endpoint = ANY (@endpoints::bigint[]) AND seq = ANY (@seqs::bigint[])
        AND type IS DISTINCT FROM @retainedType
    ), logged AS (
      DELETE FROM delivery_log WHERE part = @partitionId AND endpoint = ANY (@endpoints) AND seq = ANY (@seqs)
        AND type IS DISTINCT FROM @retainedType
    ), referenced AS (
      SELECT seq, type FROM queue WHERE endpoint = ANY (@endpoints) AND seq = ANY (@seqs)
      UNION SELECT seq, type FROM delivery_log WHERE part = @partitionId AND endpoint = ANY (@endpoints)
        AND seq = ANY (@seqs)
    ), erased AS (
      DELETE FROM bodies WHERE part = @partitionId
        AND seq = ANY (ARRAY(SELECT unnest(@seqs) EXCEPT SELECT seq FROM referenced))
    )
    SELECT EXISTS (SELECT FROM referenced WHERE type IS DISTINCT FROM @retainedType) AS "hasMore"`,
};
