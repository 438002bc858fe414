export type * from './service-definition.ts';
export * from './start-services.ts';
