export { checkEventType, checkTenantId, type IncomingEvent } from './attributes.ts';
export { type JsonSpan, readJsonMembers } from './json-scanner.ts';
export { type KafkaRecord, readKafkaRecord } from './kafka-record.ts';
export * from './limits.ts';
export { parseTime } from './time.ts';
export { type HttpHeaders, readPublishBody, readPublishRequest } from './publish-request.ts';
export { type EventIdentity, EventRejection, REJECTION_CODES, type RejectionCode } from './rejection.ts';
