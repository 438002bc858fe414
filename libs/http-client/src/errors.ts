/** Validation errors of a target, reported when it is saved and when a request is sent. */
export type TargetErrorCode =
  | 'invalid_url'
  | 'https_required'
  | 'forbidden_host'
  | 'blocked_address'
  | 'invalid_headers'
  | 'invalid_tls';

/** Reasons why a request has no response status. These codes are stored and documented. */
export type RequestErrorCode =
  | TargetErrorCode
  | 'timeout'
  | 'unknown_host'
  | 'dns_failed'
  | 'connection_refused'
  | 'unreachable'
  | 'connection_reset'
  | 'connection_closed'
  | 'bad_certificate'
  | 'tls_failed'
  | 'invalid_reply'
  | 'proxy_failed'
  | 'oauth_failed'
  | 'shutdown'
  | 'request_failed';

/** Customers see `message`, so it must not contain a secret or an internal address. */
export interface RequestFailure {
  code: RequestErrorCode;
  message: string;
}

export class EgressError<Code extends RequestErrorCode = RequestErrorCode> extends Error {
  override readonly name: string = 'EgressError';
  readonly code: Code;

  constructor(code: Code, message: string) {
    super(message);
    this.code = code;
  }
}

export class TargetError extends EgressError<TargetErrorCode> {
  override readonly name = 'TargetError';
}

export const SHUTDOWN_FAILURE: RequestFailure = {
  code: 'shutdown',
  message: 'The sender shut down before a response arrived',
};

export function createTimeoutFailure(phase: string): RequestFailure {
  return { code: 'timeout', message: `Timed out waiting for ${phase}` };
}

export function getErrorCode(error: unknown): string {
  return (error as NodeJS.ErrnoException | undefined)?.code ?? '';
}

export function classifyError(error: unknown): RequestFailure {
  if (error instanceof EgressError) return { code: error.code, message: error.message };
  const code = getErrorCode(error);
  const { name, message, reason } = error as Error & { reason?: string };
  switch (code) {
    case 'ECONNREFUSED':
      return { code: 'connection_refused', message: 'The connection was refused' };
    case 'EHOSTUNREACH':
    case 'ENETUNREACH':
    case 'EADDRNOTAVAIL':
    case 'ETIMEDOUT':
      return { code: 'unreachable', message: `The host could not be reached (${code})` };
    case 'ECONNRESET':
    case 'EPIPE':
      return { code: 'connection_reset', message: 'The connection was reset before a response arrived' };
    case 'UND_ERR_SOCKET':
    case 'UND_ERR_INFO':
      return { code: 'connection_closed', message: 'The connection was closed before a response arrived' };
    case 'UND_ERR_HEADERS_OVERFLOW':
      return { code: 'invalid_reply', message: 'The response headers are too large' };
    case 'UND_ERR_INVALID_ARG':
      return { code: 'invalid_headers', message: `The request could not be built: ${message}` };
  }
  if (name === 'HTTPParserError' || code === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH') {
    return { code: 'invalid_reply', message: 'The response is not valid HTTP/1.1' };
  }
  if (code === 'EPROTO' || code.startsWith('ERR_SSL_') || code.startsWith('ERR_TLS_')) {
    return { code: 'tls_failed', message: `TLS failed: ${reason ?? code}` };
  }
  return { code: 'request_failed', message: `The request failed: ${code || message}` };
}
