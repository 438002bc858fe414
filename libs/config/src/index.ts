export * from './broker-address.ts';
export * from './config.module.ts';
export * from './settings.ts';
export * from './setup-error.ts';
