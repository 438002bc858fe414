import { AppRequestRepository } from './app-requests/app-request.repository.ts';
import { BodyRepository } from './bodies/body.repository.ts';
import { BodyRangeRepository } from './body-ranges/body-range.repository.ts';
import { DeliveryRepository } from './deliveries/delivery.repository.ts';
import { KeyHeartbeatRepository } from './encryption-keys/key-heartbeat.repository.ts';
import { EndpointHealthRepository } from './endpoints/endpoint-health.repository.ts';
import { EndpointSecretRepository } from './endpoints/endpoint-secret.repository.ts';
import { RouteRepository } from './endpoints/route.repository.ts';
import { EventKeyRepository } from './event-keys/event-key.repository.ts';
import { IngestPositionRepository } from './ingest-positions/ingest-position.repository.ts';
import { GrantRepository } from './installations/grant.repository.ts';
import { InstallationIdRepository } from './installations/installation-id.repository.ts';
import { InstanceRepository } from './instance/instance.repository.ts';
import { JobRepository } from './jobs/job.repository.ts';
import { LeaseRepository } from './leases/lease.repository.ts';
import { LogPartitionRepository } from './log-partitions/log-partition.repository.ts';
import { ContractPolicyRepository } from './log-retention/contract-policy.repository.ts';
import { NoticeRepository } from './notices/notice.repository.ts';
import { TokenExpiryRepository } from './portal-tokens/token-expiry.repository.ts';
import { PurgeRunner } from './purges/purge-runner.ts';
import { PurgeRepository } from './purges/purge.repository.ts';
import { QueueRepository } from './queue/queue.repository.ts';
import { RejectionRepository } from './rejected-events/rejection.repository.ts';
import { ReplayRepository } from './replays/replay.repository.ts';
import { TopicStartRepository } from './topic-starts/topic-start.repository.ts';
import { UnknownTenantRepository } from './unknown-tenants/unknown-tenant.repository.ts';

export * from './app-requests/app-request.repository.ts';
export * from './bodies/body.repository.ts';
export * from './body-ranges/body-range.repository.ts';
export { ACTIVITY_CAP, type ActivityCount } from './deliveries/counts.ts';
export * from './deliveries/delivery.repository.ts';
export { type DeliveryFilter, QUEUE_ROWS_PER_PAGE, type StoredDelivery } from './deliveries/lists.ts';
export * from './encryption-keys/key-heartbeat.repository.ts';
export * from './endpoints/endpoint-health.repository.ts';
export * from './endpoints/endpoint-secret.repository.ts';
export { type PauseRules } from './endpoints/health-evaluation.ts';
export * from './endpoints/route.repository.ts';
export {
  type BatchContext,
  type BatchQuery,
  type KnownEvent,
  type Route,
  SEQ_BLOCK,
} from './endpoints/routes.ts';
export * from './endpoints/status.ts';
export * from './event-keys/event-key.repository.ts';
export * from './ingest-positions/ingest-position.repository.ts';
export {
  type IngestOffset,
  type PositionUpdate,
  RECORD_OUTCOMES,
  type RecordOutcome,
} from './ingest-positions/position-update.ts';
export * from './installations/grant.repository.ts';
export * from './installations/installation-id.repository.ts';
export * from './installations/revocation.ts';
export * from './instance/instance.repository.ts';
export * from './jobs/job.repository.ts';
export * from './leases/lease.repository.ts';
export * from './log-partitions/log-partition.repository.ts';
export * from './log-retention/contract-policy.repository.ts';
export * from './notices/notice.repository.ts';
export * from './portal-tokens/token-expiry.repository.ts';
export * from './purges/purge-runner.ts';
export * from './purges/purge.repository.ts';
export { COUNT_CAP } from './queue/counts.ts';
export { type NewBatch, type NewDelivery } from './queue/new-batch.ts';
export { type PageRequest, type QueuedDelivery, type QueuePage } from './queue/pages.ts';
export * from './queue/queue.repository.ts';
export { type DeliveryUpdate } from './queue/results.ts';
export * from './rejected-events/rejection.repository.ts';
export {
  DISMISS_REJECTIONS_JOB,
  type RejectionFilter,
  type RejectionSelection,
  RETRY_REJECTIONS_JOB,
} from './rejected-events/selections.ts';
export { REPLAY_JOB } from './replays/chunks.ts';
export * from './replays/replay.repository.ts';
export * from './topic-starts/topic-start.repository.ts';
export * from './unknown-tenants/unknown-tenant.repository.ts';

export const repositories = [
  AppRequestRepository,
  BodyRangeRepository,
  BodyRepository,
  ContractPolicyRepository,
  DeliveryRepository,
  EndpointHealthRepository,
  EndpointSecretRepository,
  EventKeyRepository,
  GrantRepository,
  IngestPositionRepository,
  InstallationIdRepository,
  InstanceRepository,
  JobRepository,
  KeyHeartbeatRepository,
  LeaseRepository,
  LogPartitionRepository,
  NoticeRepository,
  PurgeRepository,
  PurgeRunner,
  QueueRepository,
  RejectionRepository,
  ReplayRepository,
  RouteRepository,
  TokenExpiryRepository,
  TopicStartRepository,
  UnknownTenantRepository,
];
