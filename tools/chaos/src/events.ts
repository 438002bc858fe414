// Events and endpoints are integers. An event's content is derived from it, so the receivers can compute the expected body.

export const TENANT_COUNT = 100;
export const ENDPOINTS_PER_TENANT = 2;
export const ENDPOINT_COUNT = TENANT_COUNT * ENDPOINTS_PER_TENANT;
/** The type of each tenant's first event, and of no other. */
export const FIRST_EVENT_TYPE = 'order.opened';

const FIRST_EVENT_TIME = Date.UTC(2026, 0, 1);

export const getEventTenant = (event: number) => event % TENANT_COUNT;
export const getEndpointTenant = (endpoint: number) => Math.floor(endpoint / ENDPOINTS_PER_TENANT);
export const isOrdered = (endpoint: number) => endpoint % 10 === 1;
export const isHttpTenant = (tenant: number) => tenant % 10 === 0 || tenant === 1;
export const isHttpEvent = (event: number) => isHttpTenant(getEventTenant(event));

/** `data` contains what a JSON round trip would change: key order, whitespace, long numbers and escapes. */
function getEventFields(event: number) {
  const padding = 'ñé☃ '.repeat((event * 37) % 120);
  return {
    type: event < TENANT_COUNT ? FIRST_EVENT_TYPE : 'order.changed',
    time: new Date(FIRST_EVENT_TIME + event).toISOString(),
    data: `{"event":${event}, "10":1.10,"2":9007199254740993,"text":"\\u0000${padding}"}`,
  };
}

export function formatUpstreamRecord(event: number): string {
  const { type, time, data } = getEventFields(event);
  return `{"id":"e${event}","type":"${type}","tenant":"t${getEventTenant(event)}","time":"${time}","data":${data}}`;
}

export function formatExpectedBody(event: number): string {
  const { type, time, data } = getEventFields(event);
  return `{"type":"${type}","timestamp":"${time}","data":${data}}`;
}

/** Returns the event in a request body or an upstream record, or NaN if there is none. */
export function parseEvent(text: string): number {
  return Number(/"event":(\d+)/.exec(text)?.[1]);
}
