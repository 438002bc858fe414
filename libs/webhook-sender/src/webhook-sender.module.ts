import { Module } from '@nestjs/common';
import { EncryptionModule } from '#lib/encryption';
import { HttpClientModule } from '#lib/http-client';
import { WebhookSender } from './webhook-sender.ts';

@Module({
  imports: [EncryptionModule, HttpClientModule],
  providers: [WebhookSender],
  exports: [WebhookSender],
})
export class WebhookSenderModule {}
