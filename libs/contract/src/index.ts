export { toAsyncApi } from './asyncapi.ts';
export { Contract } from './contract.ts';
export { ContractError } from './contract-error.ts';
export { contractJsonSchema, ENDPOINT_FEATURES, type EndpointFeature, LOCALES } from './contract-file.ts';
export { parseDuration } from './duration.ts';
export type { Announcement, AnnouncementKind, PreparedEvent } from './event-preparer.ts';
export { BUILT_IN_CONTRACTS, Contracts, loadContracts } from './load-contracts.ts';
export { type AttemptRequest, TRANSPORT_HEADERS } from './request-headers.ts';
export type { AttemptResponse, RetryDecision } from './retry-policy.ts';
