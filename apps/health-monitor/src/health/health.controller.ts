import { setTimeout } from 'node:timers/promises';
import { Controller } from '@nestjs/common';
import { OnBatch, type RecordBatch } from '#lib/kafka';
import { readHealthMessage } from '#lib/wakeups';
import { PurgeJob } from '../maintenance/purge.job.ts';
import { HealthEvaluationJob } from './health-evaluation.job.ts';
import { NoticePublishingJob } from './notice-publishing.job.ts';

/** Delay between batches, so that the frequent messages of flapping endpoints share one evaluation. */
const LINGER_MS = 200;

/** Consumes the health topic. A message only triggers jobs early: every decision is based on stored state. */
@Controller()
export class HealthController {
  constructor(
    private readonly healthEvaluation: HealthEvaluationJob,
    private readonly noticePublishing: NoticePublishingJob,
    private readonly purge: PurgeJob,
  ) {}

  @OnBatch('health-monitor')
  async handleBatch({ records }: RecordBatch): Promise<void> {
    const endpoints = new Set(records.flatMap((record) => readHealthMessage(record.value).endpoints));
    if (endpoints.size > 0) await this.healthEvaluation.evaluateEndpoints([...endpoints]);
    this.noticePublishing.run();
    this.purge.run();
    await setTimeout(LINGER_MS);
  }
}
