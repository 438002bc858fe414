import { createErrorFromCode } from './patches/internals.ts';

interface KafkaError extends Error {
  /** The protocol's name for the error code, such as `MESSAGE_TOO_LARGE`. */
  type?: string;
  retriable?: boolean;
  /** Node's error code, or the protocol's number. */
  code?: string | number;
}

/** kafkajs wraps an error once for each of its retry loops. */
export function getRootCause(error: unknown): KafkaError {
  const { cause } = error as Error;
  return cause ? getRootCause(cause) : (error as KafkaError);
}

/** kafkajs also reports a connection that is lost during authentication as an authentication error. */
const CONNECTION_FAILURE = /Connection (error|timeout|closed)|Closed connection|Not connected/;

export function isCredentialsError(error: unknown): boolean {
  const cause = getRootCause(error);
  if (cause instanceof CredentialsRejectedError || cause.type?.includes('SASL')) return true;
  return cause.name === 'KafkaJSSASLAuthenticationError' && !CONNECTION_FAILURE.test(cause.message);
}

/** An untrusted, expired or mismatched certificate, on either side. */
export function isCertificateError(error: unknown): boolean {
  return /CERT|UNABLE_TO_VERIFY|UNKNOWN_CA/.test(String(getRootCause(error).code));
}

/** `retriable` counts only on protocol errors: kafkajs also clears it on transient connection errors. */
export function isRetriable(error: unknown): boolean {
  const cause = getRootCause(error);
  if (cause instanceof UnsupportedBrokerError || isCredentialsError(cause)) return false;
  return typeof cause.type !== 'string' || cause.retriable !== false;
}

/** Protocol error codes that the client handles individually. */
export const ERROR_CODE = {
  offsetOutOfRange: 1,
  unknownTopic: 3,
  leaderNotAvailable: 5,
  invalidTopic: 17,
  topicAuthorizationFailed: 29,
  topicAlreadyExists: 36,
  invalidReplicationFactor: 38,
} as const;

export class CredentialsRejectedError extends Error {}

export class UnsupportedBrokerError extends Error {}

/** The error for a protocol error code, with the topic in its message. */
export function createTopicError(topic: string, errorCode: number, detail?: string | null): KafkaError {
  const error = createErrorFromCode(errorCode);
  return Object.assign(error, { message: `Kafka topic ${topic}: ${detail || error.message}` });
}
