const RANGE_ROWS = 2_000;

export const FIND_PARTITIONS_TO_INDEX = {
  name: 'find-partitions-to-index',
  text: `SELECT id AS "partitionId", day - date '1970-01-01' AS day FROM log_partitions
    WHERE contract = @contract ORDER BY id`,
};

// The compare-and-set on indexed_seq keeps two replicas from indexing the same range.
export const INDEX_NEXT_RANGE = {
  name: 'index-next-body-range',
  text: /* sql */ `
    WITH range AS (
      SELECT indexed_seq AS after_seq, max(seq) AS last_seq, array_agg(DISTINCT hashtext(tenant)) AS tenant_hashes,
             count(*) AS row_count
      FROM log_partitions, LATERAL (
        SELECT seq, tenant FROM bodies WHERE part = @partitionId AND seq > indexed_seq
          ORDER BY seq LIMIT ${RANGE_ROWS}
      ) unindexed
      WHERE id = @partitionId GROUP BY indexed_seq
    ), advanced AS (
      UPDATE log_partitions SET indexed_seq = last_seq FROM range WHERE id = @partitionId
        AND indexed_seq = after_seq
      RETURNING range.*
    ), inserted AS (
      INSERT INTO body_ranges (part, after_seq, last_seq, tenant_hashes, open_until)
      SELECT @partitionId, after_seq, last_seq, tenant_hashes, @openUntil FROM advanced
    )
    SELECT row_count = ${RANGE_ROWS} OR NOT EXISTS (TABLE advanced) AS "hasMore" FROM range`,
};

export const FIND_OPEN_RANGE = {
  name: 'find-open-body-range',
  text: /* sql */ `
    SELECT key, part AS "partitionId", after_seq AS "afterSeq", last_seq AS "lastSeq" FROM body_ranges
    WHERE open_until IS NOT NULL AND key > @afterKey AND part = ANY (@partitionIds::integer[])
      ORDER BY key LIMIT 1`,
};

// Hashes are only added, so that concurrent runs give the same result in any order.
export const REINDEX_RANGE = {
  name: 'reindex-body-range',
  text: /* sql */ `
    UPDATE body_ranges SET
      tenant_hashes = ARRAY(
        SELECT unnest(tenant_hashes)
        UNION SELECT hashtext(tenant) FROM bodies WHERE part = @partitionId AND seq > @afterSeq
          AND seq <= @lastSeq),
      open_until = CASE WHEN open_until > @now THEN open_until END
    WHERE key = @key`,
};
