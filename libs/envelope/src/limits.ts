/** The size of a published event. The rendered body is limited by the contract's `maxBodyBytes`. */
export const MAX_EVENT_BYTES = 4 * 1024 * 1024;
export const MAX_PUBLISH_BYTES = 16 * 1024 * 1024;
export const MAX_PUBLISH_EVENTS = 1000;
/** The nesting depth of objects and arrays, in `data` or any other field. */
export const MAX_NESTING = 128;

export const MAX_ID_LENGTH = 512;
export const MAX_TYPE_LENGTH = 255;
export const MAX_TENANT_LENGTH = 255;
export const MAX_SOURCE_LENGTH = 1024;
