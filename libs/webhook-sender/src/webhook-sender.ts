import { Injectable } from '@nestjs/common';
import type { Contract } from '#lib/contract';
import { Keyring } from '#lib/encryption';
import { GuardedHttpClient, type HttpResult } from '#lib/http-client';
import type { SigningAlgorithm } from '#lib/signing';

export interface EndpointConfig {
  id: string;
  url: string;
  /** The endpoint's encrypted secrets. */
  encryptedSecrets: string;
  signing: SigningAlgorithm;
}

export type WebhookMessage = Parameters<Contract['buildRequestHeaders']>[0];

/** Signs `message` with the timestamp `message.now`, makes one attempt, and calls `onResult` once. */
export type SendWebhook = (message: WebhookMessage, onResult: (result: HttpResult) => void) => void;

/** Signs and sends deliveries and test events, using an endpoint's secrets, its contract and the egress client. */
@Injectable()
export class WebhookSender {
  constructor(
    private readonly httpClient: GuardedHttpClient,
    private readonly keyring: Keyring,
  ) {}

  /** Decrypts and parses the secrets once. Reuse the returned function while `endpoint` is unchanged. */
  createSendFunction(contract: Contract, endpoint: EndpointConfig): SendWebhook {
    const { signing: signingSecrets, ...credentials } = this.keyring.decrypt(
      endpoint.id,
      endpoint.encryptedSecrets,
    );
    const signer = contract.createSigner(signingSecrets, endpoint.signing, endpoint.id);
    const target = this.httpClient.createTarget({
      url: endpoint.url,
      forbiddenHosts: contract.endpoints.forbiddenHosts,
      headerNames: contract.headerNames,
      ...credentials,
    });
    return (message, onResult) =>
      this.httpClient.post(
        target,
        contract.buildRequestHeaders(message, signer),
        message.body,
        contract.timeoutMs,
        onResult,
      );
  }
}
