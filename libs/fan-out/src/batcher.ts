import type { BatchLimits } from './batch-limits.ts';
import type { Submission, SubmissionResult } from './types.ts';

/** With two, one batch is planned while the database writes the other. */
const MAX_CONCURRENT_BATCHES = 2;

type FinalResult = Exclude<SubmissionResult, 'deferred'>;

interface PendingSubmission extends Submission, PromiseWithResolvers<FinalResult> {}

/** Combines concurrent submissions into batches. A batch is whatever is pending, so an idle batcher adds no delay. */
export class Batcher {
  private readonly pending: PendingSubmission[] = [];
  private runningCount = 0;
  private isScheduled = false;

  constructor(
    private readonly limits: BatchLimits,
    private readonly writeBatch: (batch: Submission[]) => Promise<SubmissionResult[]>,
  ) {}

  submit(submission: Submission): Promise<FinalResult> {
    const pending = { ...submission, ...Promise.withResolvers<FinalResult>() };
    this.pending.push(pending);
    this.scheduleBatch();
    return pending.promise;
  }

  private scheduleBatch(): void {
    if (this.isScheduled || this.runningCount >= MAX_CONCURRENT_BATCHES || this.pending.length === 0) return;
    this.isScheduled = true;
    // The remaining input of this event-loop iteration, such as the other partitions of a fetch, joins the batch.
    setImmediate(() => void this.writeNextBatch());
  }

  private async writeNextBatch(): Promise<void> {
    const batch = this.pending.splice(0, this.countNextBatch());
    this.isScheduled = false;
    this.runningCount++;
    this.scheduleBatch();
    try {
      const results = await this.writeBatch(batch);
      // Deferred submissions precede the remainder of a partly stored one, which its caller submits again.
      this.pending.unshift(...batch.filter((_, index) => results[index] === 'deferred'));
      for (const [index, result] of results.entries())
        if (result !== 'deferred') batch[index]!.resolve(result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
    this.runningCount--;
    this.scheduleBatch();
  }

  private countNextBatch(): number {
    const size = { events: 0, bytes: 0, deliveries: 0 };
    for (const [index, { events }] of this.pending.entries()) {
      size.events += events.length;
      for (const event of events) size.bytes += event.body.length;
      if (index > 0 && !this.limits.allowsSize(size)) return index;
    }
    return this.pending.length;
  }
}
