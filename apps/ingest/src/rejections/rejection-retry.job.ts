import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { type Contract, Contracts } from '#lib/contract';
import {
  Database,
  type Job,
  JobRepository,
  JobWorker,
  type RejectedPartition,
  type RejectedRecord,
  type Rejection,
  RejectionRepository,
  type RejectionSelection,
  RETRY_REJECTIONS_JOB,
} from '#lib/database';
import { type IncomingRecord, Kafka } from '#lib/kafka';
import { Log } from '#lib/observability';
import { RecordIngestionService } from '../sources/record-ingestion.service.ts';

const MAX_BATCH_BYTES = 8 * 1024 * 1024;
const MAX_BATCH_RECORDS = 2000;
const GONE = { code: 'gone', reason: 'Kafka no longer has the record, so it cannot be read again' };

/** A record is a view that retains its whole fetch response or batch, so those buffers are what is counted. */
async function* batchRecords(records: AsyncIterable<IncomingRecord>): AsyncGenerator<IncomingRecord[]> {
  const batch: IncomingRecord[] = [];
  const buffers = new Set<ArrayBufferLike>();
  let byteCount = 0;
  for await (const record of records) {
    batch.push(record);
    const buffer = record.value?.buffer;
    if (buffer && !buffers.has(buffer)) {
      buffers.add(buffer);
      byteCount += buffer.byteLength;
    }
    if (byteCount < MAX_BATCH_BYTES && batch.length < MAX_BATCH_RECORDS) continue;
    yield batch.splice(0);
    buffers.clear();
    byteCount = 0;
  }
  if (batch.length > 0) yield batch;
}

/** Reads selected rejected records from Kafka again. Repeating a step is safe: fan-out drops the duplicates. */
@Injectable()
export class RejectionRetryJob extends JobWorker<RejectionSelection> {
  constructor(
    private readonly ingestion: RecordIngestionService,
    private readonly kafka: Kafka,
    private readonly database: Database,
    private readonly rejections: RejectionRepository,
    contracts: Contracts,
    jobs: JobRepository,
    clock: Clock,
    log: Log,
  ) {
    super('rejection-retry', RETRY_REJECTIONS_JOB, contracts, jobs, clock, log);
  }

  protected override async work(stopping: AbortSignal): Promise<void> {
    await this.rejections.convertRetryFlags(this.clock.now());
    await super.work(stopping);
  }

  protected async runStep(job: Job<RejectionSelection>, contract: Contract): Promise<void> {
    const { records, nextState } = await this.rejections.readChunk(job);
    records.sort((a, b) => a.offset - b.offset);
    const partitions = Map.groupBy(records, (row) => [row.topic, row.topicId, row.partition].join());
    for (const rows of partitions.values()) {
      const missing: Rejection[] = [];
      const rejected = await this.acceptRecords(contract, this.readRecords(rows, missing));
      await this.replaceRows(rows[0]!, rows, [...rejected, ...missing]);
    }
    await this.jobs.saveStep({ job, nextState, processedCount: records.length, now: this.clock.now() });
  }

  /** Yields the records of one partition's `rows` in order, and adds what Kafka has deleted to `missing`. */
  private async *readRecords(rows: RejectedRecord[], missing: Rejection[]): AsyncGenerator<IncomingRecord> {
    // Consecutive single records share fetches.
    const singleRecordRows: RejectedRecord[] = [];
    for (const row of rows) {
      if (row.lastOffset === null) {
        singleRecordRows.push(row);
      } else {
        yield* this.readSingleRecords(singleRecordRows.splice(0), missing);
        yield* this.readRange(row, row.lastOffset, missing);
      }
    }
    yield* this.readSingleRecords(singleRecordRows, missing);
  }

  private async *readSingleRecords(
    rows: RejectedRecord[],
    missing: Rejection[],
  ): AsyncGenerator<IncomingRecord> {
    for await (const [{ offset }, record] of this.kafka.read(rows)) {
      if (record) yield record;
      else missing.push({ offset, ...GONE });
    }
  }

  /** Retention deletes a prefix of the range. Gaps after the first record are from compaction. */
  private async *readRange(row: RejectedRecord, lastOffset: number, missing: Rejection[]) {
    const endOffset = lastOffset + 1;
    let firstOffset = endOffset;
    for await (const record of this.kafka.readRange({ ...row, endOffset })) {
      firstOffset = Math.min(firstOffset, record.offset);
      yield record;
    }
    if (firstOffset > row.offset) missing.push({ offset: row.offset, lastOffset: firstOffset - 1, ...GONE });
  }

  private async acceptRecords(
    contract: Contract,
    records: AsyncIterable<IncomingRecord>,
  ): Promise<Rejection[]> {
    const rejections: Rejection[] = [];
    for await (const batch of batchRecords(records))
      rejections.push(...(await this.ingestion.acceptRecords(contract, batch)));
    return rejections;
  }

  /** In one transaction, so that a range never leaves the list without the rejections that replace it. */
  private replaceRows(source: RejectedPartition, rows: RejectedRecord[], rejections: Rejection[]) {
    // A range can overlap other rows, and an upsert takes each offset once.
    const byOffset = new Map(rejections.map((rejection) => [rejection.offset, rejection]));
    const resolvedOffsets = rows.map(({ offset }) => offset).filter((offset) => !byOffset.has(offset));
    return this.database.transaction(async (transaction) => {
      await this.rejections.deleteRejections(transaction, { source, offsets: resolvedOffsets });
      await this.rejections.storeRejections(transaction, {
        source,
        rejections: [...byOffset.values()],
        now: this.clock.now(),
      });
    });
  }
}
