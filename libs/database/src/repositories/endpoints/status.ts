export const ENDPOINT_STATUSES = ['healthy', 'failing', 'paused'] as const;

export type EndpointStatus = (typeof ENDPOINT_STATUSES)[number];

export type PausedReason = 'failures' | 'manual' | 'gone' | 'suspended';

export function getEndpointStatus(health: {
  pausedReason: PausedReason | null;
  failingSince: Date | null;
}): EndpointStatus {
  if (health.pausedReason !== null) return 'paused';
  return health.failingSince === null ? 'healthy' : 'failing';
}

/** `getEndpointStatus` as an expression over a row of `endpoints`. */
export const ENDPOINT_STATUS_SQL = /* sql */ `
  CASE WHEN paused_reason IS NOT NULL THEN 'paused' WHEN failing_since IS NOT NULL THEN 'failing' ELSE 'healthy' END`;
