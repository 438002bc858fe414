export * from './fan-out.service.ts';
export { toRecordOutcome } from './fan-out-metrics.ts';
export type { HandoffReceiver, StoredDeliveries } from './stored-deliveries.ts';
export * from './recent-bodies.ts';
export type { Checkpoint, Outcome } from './types.ts';
export * from './fan-out.module.ts';
export * from './topic-starts.ts';
