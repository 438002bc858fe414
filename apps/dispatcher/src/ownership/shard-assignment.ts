import { SHARD_COUNT } from '#lib/wakeups';

/** Returns the shards of `id`. Dispatchers that see the same members compute disjoint sets that cover all shards. */
export function assignShards(id: string, peerIds: string[]): Set<number> {
  const rank = peerIds.filter((peerId) => peerId < id).length;
  const shards = new Set<number>();
  for (let shard = rank; shard < SHARD_COUNT; shard += peerIds.length + 1) shards.add(shard);
  return shards;
}
