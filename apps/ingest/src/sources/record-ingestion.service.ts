import { Injectable } from '@nestjs/common';
import { Clock } from '#lib/common';
import { type Contract, Contracts } from '#lib/contract';
import { type RecordOutcome, type Rejection, RejectionRepository } from '#lib/database';
import { REJECTION_CODES } from '#lib/envelope';
import { type Checkpoint, FanOutService, type Outcome, toRecordOutcome } from '#lib/fan-out';
import type { IncomingRecord, RecordBatch } from '#lib/kafka';
import { Log, Metrics } from '#lib/observability';
import { type EventRecord, listConflicts, type PreparedRecords, prepareRecords } from './prepare-records.ts';

type OutcomeCounts = Partial<Record<RecordOutcome, number>>;

/** Stores Kafka records as a contract's events or rejections. */
@Injectable()
export class RecordIngestionService {
  private readonly rejectedRecords;

  constructor(
    private readonly fanOut: FanOutService,
    private readonly rejections: RejectionRepository,
    private readonly clock: Clock,
    private readonly log: Log,
    contracts: Contracts,
    metrics: Metrics,
  ) {
    const help = 'Kafka records that were not accepted, by reason.';
    this.rejectedRecords = metrics.counter('rejected_records_total', help, ['contract', 'code']);
    for (const { name: contract } of contracts.all) {
      for (const code of [...REJECTION_CODES, 'unreadable', 'internal_error'])
        this.rejectedRecords.inc({ contract, code }, 0);
    }
  }

  /** Stores the records' events without a position, and returns the rejections for the caller to store. */
  async acceptRecords(contract: Contract, records: IncomingRecord[]): Promise<Rejection[]> {
    const prepared = prepareRecords(contract, records, this.log);
    const { events, timestamps } = toSubmission(prepared.eventRecords);
    const outcomes = await this.fanOut.acceptEvents(contract, events, timestamps);
    this.countUnsubmitted(contract, prepared);
    const conflicts = listConflicts(prepared.eventRecords, outcomes);
    return [...prepared.rejections, ...conflicts].sort((a, b) => a.offset - b.offset);
  }

  /**
   * Stores the batch in one or more steps, each of which commits its events, rejections and position together.
   * Returns false if the stored position was not the expected one.
   */
  async acceptBatch(contract: Contract, batch: RecordBatch): Promise<boolean> {
    const { topic, topicId, partition } = batch;
    const prepared = prepareRecords(contract, batch.records, this.log);
    let remaining = prepared.eventRecords;
    let offset = batch.startOffset;
    do {
      const expectedPosition = { topic, topicId, partition, offset };
      const describeStep = (outcomes: Outcome[]) => {
        const nextOffset = remaining[outcomes.length]?.offset ?? batch.endOffset;
        const isInStep = (record: { offset: number }) =>
          record.offset >= offset && record.offset < nextOffset;
        const unsubmitted = {
          rejections: prepared.rejections.filter(isInStep),
          skipped: prepared.skipped.filter(isInStep),
        };
        const rejections = [...unsubmitted.rejections, ...listConflicts(remaining, outcomes)];
        return {
          nextOffset,
          isInStep,
          unsubmitted,
          rejections: rejections.sort((a, b) => a.offset - b.offset),
        };
      };
      const createCheckpoint = (outcomes: Outcome[]): Checkpoint => {
        const { nextOffset, isInStep, unsubmitted, rejections } = describeStep(outcomes);
        const records = batch.records.filter(isInStep);
        const resumeTimestamp = getResumeTimestamp(records);
        const lastRecord = records.findLast(
          ({ timestamp }) => timestamp > 0 && Number.isSafeInteger(timestamp),
        );
        const source = { contract: contract.name, topic, topicId, partition };
        return {
          position: {
            ...expectedPosition,
            nextOffset,
            resumeTimestamp,
            lastRecordOffset: lastRecord?.offset,
            lastRecordTimestamp: lastRecord?.timestamp,
            ...countOutcomes(unsubmitted, outcomes),
          },
          storeRejections:
            rejections.length > 0
              ? (transaction) =>
                  this.rejections.storeRejections(transaction, { source, rejections, now: this.clock.now() })
              : undefined,
        };
      };

      const submission = { ...toSubmission(remaining), source: { expectedPosition, createCheckpoint } };
      const outcomes = await this.fanOut.acceptPrefix(contract, submission);
      if (!outcomes) return false;
      const { nextOffset, unsubmitted, rejections } = describeStep(outcomes);
      this.countUnsubmitted(contract, unsubmitted);
      for (const { code } of rejections) this.rejectedRecords.inc({ contract: contract.name, code });
      remaining = remaining.slice(outcomes.length);
      offset = nextOffset;
    } while (remaining.length > 0);
    return true;
  }

  /** `FanOutService` counts the submitted events. */
  private countUnsubmitted(contract: Contract, unsubmitted: Omit<PreparedRecords, 'eventRecords'>): void {
    for (const [outcome, recordCount] of Object.entries(countOutcomes(unsubmitted, []))) {
      this.fanOut.countEvents(contract, outcome as RecordOutcome, recordCount);
    }
  }
}

function toSubmission(eventRecords: EventRecord[]) {
  return {
    events: eventRecords.map(({ event }) => event),
    timestamps: eventRecords.map(({ timestamp }) => timestamp),
  };
}

function countOutcomes(
  unsubmitted: Omit<PreparedRecords, 'eventRecords'>,
  outcomes: Outcome[],
): OutcomeCounts {
  const counts: OutcomeCounts = {};
  const addCount = (outcome: RecordOutcome, amount = 1) =>
    (counts[outcome] = (counts[outcome] ?? 0) + amount);
  for (const outcome of outcomes) addCount(toRecordOutcome(outcome));
  for (const { outcome } of unsubmitted.skipped) addCount(outcome);
  for (const { offset, lastOffset = offset } of unsubmitted.rejections)
    addCount('rejected', lastOffset - offset + 1);
  return counts;
}

/** Capped at the real time: resuming at a future timestamp would skip the records of a replaced topic. */
function getResumeTimestamp(records: IncomingRecord[]): number | null {
  const latest = records.reduce((maximum, { timestamp }) => Math.max(maximum, timestamp), 0);
  return latest > 0 ? Math.min(latest, Date.now()) : null;
}
