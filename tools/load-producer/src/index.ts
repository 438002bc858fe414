export * from './load-producer.ts';
