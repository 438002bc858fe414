export {
  type EndpointConfig,
  WebhookSender,
  type SendWebhook,
  type WebhookMessage,
} from './webhook-sender.ts';
export * from './webhook-sender.module.ts';
