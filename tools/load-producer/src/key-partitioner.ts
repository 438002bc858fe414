const MURMUR_MULTIPLIER = 0x5bd1e995;

/** The partition that Java's producer chooses for `key`, by MurmurHash2. kafkajs's version is slow: it uses 64-bit integers. */
export function getKeyPartition(key: Buffer | string, partitionCount: number): number {
  const bytes = typeof key === 'string' ? Buffer.from(key) : key;
  const tailOffset = bytes.length & ~3;
  let hash = 0x9747b28c ^ bytes.length;
  for (let offset = 0; offset < tailOffset; offset += 4) {
    const word = Math.imul(bytes.readInt32LE(offset), MURMUR_MULTIPLIER);
    hash = Math.imul(hash, MURMUR_MULTIPLIER) ^ Math.imul(word ^ (word >>> 24), MURMUR_MULTIPLIER);
  }
  if (tailOffset < bytes.length)
    hash = Math.imul(hash ^ bytes.readUIntLE(tailOffset, bytes.length - tailOffset), MURMUR_MULTIPLIER);
  hash = Math.imul(hash ^ (hash >>> 13), MURMUR_MULTIPLIER);
  return ((hash ^ (hash >>> 15)) & 0x7fffffff) % partitionCount;
}
