export * from './due-times.ts';
export * from './messages.ts';
export * from './wakeup-publisher.ts';
export * from './topics.ts';
export * from './wakeups.module.ts';
