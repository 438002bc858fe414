export * from './batch-transport.ts';
export type * from './consumer/group-member.ts';
export * from './kafka.ts';
export * from './options.ts';
export { Writer } from './patches/bytes.ts';
export { BATCH } from './patches/stored-batch.ts';
export * from './produce-strategy.ts';
export * from './types.ts';
export * from './kafka.module.ts';
