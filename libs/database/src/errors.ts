import { QueryRunnerAlreadyReleasedError } from 'typeorm';

export const SQLSTATE = {
  uniqueViolation: '23505',
  readOnlyTransaction: '25006',
  serializationFailure: '40001',
  deadlockDetected: '40P01',
  diskFull: '53100',
  lockNotAvailable: '55P03',
  queryCanceled: '57014',
} as const;

/** Connection failures, a read-only server, exhausted resources and shutdowns. */
const OUTAGE_CODE = /^(?:08...|25006|53...|57P0.|ETIMEDOUT)$/;
/** An idle transaction's timeout, serialization failures, deadlocks, and lock and statement timeouts. */
const CONTENTION_CODE = /^(?:25P03|40001|40P01|55P03|57014)$/;
const NETWORK_SYSCALLS = new Set(['connect', 'getaddrinfo', 'read', 'write']);
/** node-postgres gives these no code. */
const CONNECTION_ERROR_MESSAGE = /^(?:Connection terminated|timeout exceeded|Client has encountered)/;

/** The kind of a transient database error, or null if a retry would fail again. */
export function classifyDatabaseError(error: unknown): 'outage' | 'contention' | null {
  // A host name with several addresses fails with one error for each.
  if (error instanceof AggregateError) return classifyDatabaseError(error.errors[0]);
  const {
    code = '',
    syscall = '',
    message = '',
    severity,
  } = Object(error) as Record<string, string | undefined>;
  if (CONTENTION_CODE.test(code)) return 'contention';
  const isOutage =
    error instanceof QueryRunnerAlreadyReleasedError ||
    // The server rejected or ended the session.
    severity === 'FATAL' ||
    NETWORK_SYSCALLS.has(syscall) ||
    OUTAGE_CODE.test(code) ||
    CONNECTION_ERROR_MESSAGE.test(message);
  return isOutage ? 'outage' : null;
}

/** Whether a statement conflicted with a concurrent writer, so that a retry resolves it. */
export function isWriteConflict(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === SQLSTATE.uniqueViolation || code === SQLSTATE.deadlockDetected;
}

export function isSerializationFailure(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === SQLSTATE.serializationFailure;
}

/** The socket's timeout ends a statement whose parameters take too long to send or whose commit is slow. */
export function isStatementTimeout(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === SQLSTATE.queryCanceled || code === 'ETIMEDOUT';
}
