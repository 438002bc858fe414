import { LRUCache } from 'lru-cache';

/** Times are from `performance.now()`. */
export interface CachedToken {
  /** The value of the Authorization header. */
  readonly authorization: string;
  /** Shortly before the token expires. */
  readonly renewAt: number;
  /** Whether the token server accepted the client credentials in the form body rather than in a header. */
  readonly credentialsInBody: boolean;
  /** The number of tokens before this one that got a 401, since the receiver last returned another status. */
  rejectedCount: number;
  /** A 401 before this time does not replace the token. */
  replaceableAt: number;
}

export type TokenCache = LRUCache<string, CachedToken>;

const MAX_CACHE_BYTES = 32 * 1024 * 1024;
const ENTRY_OVERHEAD_BYTES = 256;

/** Tokens outlive targets, which the dispatcher evicts when their endpoint is idle. */
export function createTokenCache(): TokenCache {
  return new LRUCache({
    maxSize: MAX_CACHE_BYTES,
    sizeCalculation: ({ authorization }) => authorization.length + ENTRY_OVERHEAD_BYTES,
  });
}
