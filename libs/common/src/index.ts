export * from './async.ts';
export * from './clock.ts';
export * from './retry.ts';
