import { Module } from '@nestjs/common';
import { DatabaseModule } from '#lib/database';
import { EncryptionModule } from '#lib/encryption';
import { provideServiceLog } from '#lib/observability';
import { ExpiryJob } from './expiry.job.ts';
import { LogRetentionJob } from './log-retention.job.ts';
import { PurgeMetricsJob } from './purge-metrics.job.ts';
import { PurgeJob } from './purge.job.ts';
import { ReEncryptionJob } from './re-encryption.job.ts';
import { UnloadedContractsJob } from './unloaded-contracts.job.ts';

/** The jobs that delete or rewrite stored data. None of them uses Kafka. */
@Module({
  imports: [DatabaseModule, EncryptionModule],
  providers: [
    provideServiceLog('health-monitor'),
    PurgeJob,
    PurgeMetricsJob,
    LogRetentionJob,
    UnloadedContractsJob,
    ExpiryJob,
    ReEncryptionJob,
  ],
  exports: [PurgeJob],
})
export class MaintenanceModule {}
