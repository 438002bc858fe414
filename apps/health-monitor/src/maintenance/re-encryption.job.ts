import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { EndpointSecretRepository } from '#lib/database';
import { Keyring } from '#lib/encryption';
import { BackgroundJob, Log, Metrics } from '#lib/observability';

const INTERVAL_MS = 30_000;

/** Re-encrypts endpoints' secrets with the newest key, after which the older keys can be removed. */
@Injectable()
export class ReEncryptionJob extends BackgroundJob {
  private readonly remainingGauge;

  constructor(
    private readonly secrets: EndpointSecretRepository,
    private readonly keyring: Keyring,
    metrics: Metrics,
    clock: Clock,
    log: Log,
  ) {
    super('re-encryption', INTERVAL_MS, clock, log);
    this.remainingGauge = metrics.gauge(
      'secrets_to_reseal',
      'Endpoints whose secrets are not encrypted with the newest key.',
    );
    // 0 means that the old key can be removed, so the gauge has no value before the first count.
    this.remainingGauge.remove();
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    if ((await this.countRemaining()) === 0) return;
    for await (const endpointIds of this.reEncryptSecrets()) {
      if (endpointIds.length > 0)
        this.log.warn('No key in AVISO_ENCRYPTION_KEY decrypts the secrets of these endpoints', {
          endpointIds,
        });
      if (stopping.aborted) return;
    }
    if ((await this.countRemaining()) === 0) this.log.info('All secrets are encrypted with the newest key');
  }

  /** Yields after each chunk, with the ids of its endpoints whose secrets could not be decrypted. */
  private async *reEncryptSecrets(): AsyncGenerator<string[]> {
    const { keyring } = this;
    for (let afterKey = 0; ;) {
      const outdatedSecrets = await this.secrets.readOutdatedSecrets({
        keyId: keyring.newestKeyId,
        afterKey,
      });
      if (outdatedSecrets.length === 0) return;
      const undecryptableIds: string[] = [];
      const replacements = outdatedSecrets.flatMap(({ key, id, ciphertext }) => {
        try {
          return {
            key,
            oldCiphertext: ciphertext,
            newCiphertext: keyring.encrypt(id, keyring.decrypt(id, ciphertext)),
          };
        } catch {
          undecryptableIds.push(id);
          return [];
        }
      });
      await this.secrets.replaceSecrets(replacements);
      afterKey = outdatedSecrets.at(-1)!.key;
      yield undecryptableIds;
    }
  }

  private async countRemaining(): Promise<number> {
    const count = await this.secrets.countOutdatedSecrets(this.keyring.newestKeyId);
    this.remainingGauge.set(count);
    return count;
  }
}
