import { Module, type OnApplicationShutdown } from '@nestjs/common';
import { SETTINGS, type Settings } from '#lib/config';
import { GuardedHttpClient } from './guarded-http-client.ts';

const clientProvider = {
  provide: GuardedHttpClient,
  inject: [SETTINGS],
  useFactory: (settings: Settings) =>
    new GuardedHttpClient({
      allow: settings.AVISO_EGRESS_ALLOW,
      proxy: settings.AVISO_EGRESS_PROXY,
      maxSockets: settings.AVISO_MAX_SOCKETS,
    }),
};

/** Provides the guarded client, which every request to a customer's URL goes through. */
@Module({ providers: [clientProvider], exports: [GuardedHttpClient] })
export class HttpClientModule implements OnApplicationShutdown {
  constructor(private readonly client: GuardedHttpClient) {}

  onApplicationShutdown(): void {
    this.client.close();
  }
}
