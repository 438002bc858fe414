import type { Contract } from '#lib/contract';
import type { EndpointSettings } from '#lib/database';
import type { SendWebhook } from '#lib/webhook-sender';

/** An endpoint's settings, cached until its stored `version` changes. */
export interface EndpointConfig extends Pick<
  EndpointSettings,
  'id' | 'version' | 'url' | 'app' | 'maxConcurrency' | 'rateLimit' | 'ordered'
> {
  contract: Contract;
  send: SendWebhook;
}
