import type { Attempt } from '#lib/database';

/** Returns an attempt's outcome, in the fields that deliveries, attempts and test events share. */
export function toOutcomeFields({ status, error }: Pick<Attempt, 'status' | 'error'>) {
  if (error) return { httpStatus: status, error: error.message, errorCode: error.code };
  if (status === null || (status >= 200 && status < 300))
    return { httpStatus: status, error: null, errorCode: null };
  return { httpStatus: status, error: `HTTP ${status}`, errorCode: 'http_status' };
}
