export * from './delivery-ids.ts';
export * from './encryption.module.ts';
export * from './keyring.ts';
