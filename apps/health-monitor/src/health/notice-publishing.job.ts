import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { type Notice, NoticeRepository } from '#lib/database';
import { Kafka, type OutgoingRecord } from '#lib/kafka';
import { BackgroundJob, Log } from '#lib/observability';
import { Topics } from '#lib/wakeups';

const INTERVAL_MS = 5_000;

function toRecord(topic: string, notice: Notice): OutgoingRecord {
  const { id, type, time, contract, endpointId, tenant, app, reason } = notice;
  const event = {
    specversion: '1.0',
    id,
    source: `/aviso/${contract}`,
    type,
    subject: endpointId,
    time,
    datacontenttype: 'application/json',
    data: { contract, endpointId, ...(tenant === null ? { app } : { tenant }), reason },
  };
  const headers = { 'content-type': 'application/cloudevents+json' };
  return { topic, key: endpointId, headers, value: JSON.stringify(event) };
}

/** Publishes the outbox to the notices topic. A notice that is published twice keeps its id. */
@Injectable()
export class NoticePublishingJob extends BackgroundJob {
  constructor(
    private readonly notices: NoticeRepository,
    private readonly kafka: Kafka,
    private readonly topics: Topics,
    clock: Clock,
    log: Log,
  ) {
    super('notice-publishing', INTERVAL_MS, clock, log);
  }

  protected async work(stopping: AbortSignal): Promise<void> {
    const publish = (notices: Notice[]) =>
      this.kafka.send(notices.map((notice) => toRecord(this.topics.notices, notice)));
    while (!stopping.aborted && (await this.notices.publishOldestNotices(publish)));
  }
}
