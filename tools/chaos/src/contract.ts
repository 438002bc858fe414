export const UPSTREAM_TOPIC = 'chaos.events';
export const DELIVERY_ID_HEADER = 'delivery-id';

export const CONTRACT = {
  name: 'chaos',
  extends: 'standard',
  topics: [UPSTREAM_TOPIC],
  headers: {
    'webhook-id': '${eventId}',
    'webhook-timestamp': '${timestamp}',
    [DELIVERY_ID_HEADER]: '${deliveryId}',
  },
  timeout: '3s',
  retry: { statuses: ['5xx'], delays: ['200ms', '200ms', '1s', '200ms', '200ms', '200ms', '3s'] },
};
