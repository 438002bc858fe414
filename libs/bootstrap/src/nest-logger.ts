import type { LoggerService } from '@nestjs/common';
import type { Log } from '#lib/observability';

/** Writes Nest's own messages to the structured log. */
export function createNestLogger(log: Log): LoggerService {
  return {
    log: (message: unknown) => log.debug(String(message)),
    warn: (message: unknown) => log.warn(String(message)),
    error: (message: unknown) => log.error(String(message), Error.isError(message) ? { err: message } : {}),
  };
}
