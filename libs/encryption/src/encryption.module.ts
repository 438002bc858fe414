import { Module, type OnModuleInit } from '@nestjs/common';
import { SETTINGS, type Settings, SetupError } from '#lib/config';
import { DatabaseModule, EndpointSecretRepository, InstanceRepository } from '#lib/database';
import { DeliveryIds } from './delivery-ids.ts';
import { KeyHeartbeatJob } from './key-heartbeat.job.ts';
import { Keyring } from './keyring.ts';

const keyringProvider = {
  provide: Keyring,
  inject: [SETTINGS],
  useFactory: (settings: Settings) => new Keyring(settings.AVISO_ENCRYPTION_KEY),
};

/** A service that imports this module needs AVISO_ENCRYPTION_KEY. */
@Module({
  imports: [DatabaseModule],
  providers: [keyringProvider, DeliveryIds, KeyHeartbeatJob],
  exports: [Keyring, DeliveryIds],
})
export class EncryptionModule implements OnModuleInit {
  constructor(
    private readonly secrets: EndpointSecretRepository,
    private readonly instance: InstanceRepository,
    private readonly keyring: Keyring,
    private readonly deliveryIds: DeliveryIds,
  ) {}

  async onModuleInit(): Promise<void> {
    await this.assertKeysAvailable();
    this.deliveryIds.setKey(await this.instance.readDeliveryIdKey());
  }

  /** A missing key fails the startup, since it would otherwise show only as stalled endpoints. */
  private async assertKeysAvailable(): Promise<void> {
    const endpointCount = await this.secrets.countUndecryptableSecrets(this.keyring.keyIds);
    if (endpointCount === 0) return;
    throw new SetupError(
      `AVISO_ENCRYPTION_KEY lacks the key that encrypted the secrets of ${endpointCount} endpoint(s). Add the earlier key after the new one, separated by a comma.`,
    );
  }
}
