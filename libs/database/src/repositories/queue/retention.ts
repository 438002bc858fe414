export const FIND_QUEUED_RANGES = {
  name: 'find-queued-ranges',
  text: 'SELECT endpoint, min(seq) AS "firstSeq", max(seq) AS "lastSeq" FROM queue WHERE part = @sourceId GROUP BY endpoint',
};

// The body is copied, not moved: other endpoints' deliveries of the same event may still refer to the old one.
// The copies get a range of their own, since erasures may already have indexed that part of the partition.
export const MOVE_TO_PARTITION = {
  name: 'move-queued-to-partition',
  text: /* sql */ `
    WITH moved AS (
      UPDATE queue SET part = @targetId WHERE endpoint = @endpoint AND seq = ANY (ARRAY(
        SELECT seq FROM queue WHERE endpoint = @endpoint AND seq BETWEEN @firstSeq AND @lastSeq AND part = @sourceId
        ORDER BY seq LIMIT @limit FOR UPDATE SKIP LOCKED))
      RETURNING seq
    ), copied AS (
      INSERT INTO bodies (seq, part, tenant, body)
      SELECT seq, @targetId, tenant, body FROM bodies WHERE part = @sourceId
        AND seq = ANY (ARRAY(TABLE moved)) ORDER BY seq
      ON CONFLICT DO NOTHING
      RETURNING seq, tenant
    ), indexed AS (
      INSERT INTO body_ranges (part, after_seq, last_seq, tenant_hashes)
      SELECT @targetId, min(seq) - 1, max(seq), array_agg(DISTINCT hashtext(tenant)) FROM copied HAVING count(*) > 0
    )
    SELECT max(seq) + 1 AS seq FROM moved HAVING count(*) = @limit`,
};
