import { createReadStream } from 'node:fs';
import { MAX_PUBLISH_EVENTS } from '#lib/envelope';
import { ApiClient, getContractPath, ApiError } from '../api-client.ts';
import { CommandError } from '../command-error.ts';
import { findDevInstance } from '../data-directory.ts';
import { type InvalidEntry, type Entry, readEntries } from '../event-file.ts';

export interface PublishOptions {
  contract: string;
  type?: string;
  tenant?: string;
  data?: string;
  id?: string;
  url?: string;
  key?: string;
  dataDir?: string;
}

type SendEvents = (body: Buffer) => Promise<{ ids: (string | null)[]; outcomes: string[] }>;

const MAX_BATCH_BYTES = 4 * 1024 * 1024;
const MAX_REJECTED_LINES = 20;
const MAX_UNKNOWN_TENANT_MESSAGES = 20;
const PROGRESS_INTERVAL_MS = 1000;
/** Statuses caused by the events, rather than by the key, the contract name or the server. */
const INVALID_EVENT_STATUSES = [400, 409, 413, 422];

const formatCount = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export async function publishEvents(file: string | undefined, options: PublishOptions): Promise<void> {
  const api = createApiClient(options);
  const send: SendEvents = (body) => api.request('POST', `${getContractPath(options.contract)}/events`, body);
  if (file !== undefined) return new FilePublisher(send).publish(readInput(file));
  const { ids, outcomes } = await send(encodeEvent(options));
  if (outcomes[0] === 'unknown_tenant') {
    const tenant = JSON.stringify(options.tenant);
    throw new CommandError(
      `The contract ${options.contract} has no tenant ${tenant}, so the event was not sent.`,
    );
  }
  console.log(outcomes[0] === 'suppressed' ? 'The contract suppresses this event.' : `Published ${ids[0]}`);
  if (outcomes[0] === 'unmatched') console.error("None of the tenant's endpoints matches the event.");
}

/** The admin key of `aviso dev` is never sent to another URL. */
function createApiClient({ url, key, dataDir }: PublishOptions): ApiClient {
  if (!url) return ApiClient.forDevInstance(findDevInstance(dataDir));
  if (!key) throw new CommandError('--url requires a publish key or an admin key, in AVISO_KEY or --key.');
  return new ApiClient(url, key.trim());
}

function encodeEvent({ id, type, tenant, data = '{}' }: PublishOptions): Buffer {
  try {
    JSON.parse(data);
  } catch (error) {
    throw new CommandError(`--data is not valid JSON: ${(error as Error).message}`);
  }
  return Buffer.from(`${JSON.stringify({ id, type, tenant }).slice(0, -1)},"data":${data}}`);
}

async function* readInput(file: string): AsyncGenerator<Buffer> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file);
  } catch (error) {
    throw new CommandError(`Cannot read ${file}: ${(error as Error).message}`);
  }
}

/** Sends a file in order, one batch at a time, so that it can report which lines were published. */
class FilePublisher {
  private publishedCount = 0;
  private rejectedCount = 0;
  private unknownTenantCount = 0;
  /** Every entry that starts at or before this line has been published or reported. */
  private lastProcessedLine = 0;
  private reportedAt = performance.now();

  constructor(private readonly send: SendEvents) {}

  async publish(content: AsyncIterable<Buffer>): Promise<void> {
    try {
      for await (const batch of groupIntoBatches(readEntries(content))) {
        if (Array.isArray(batch)) await this.sendBatch(batch);
        else this.reportInvalidEntry(batch);
      }
    } catch (error) {
      if (!(error instanceof CommandError) || this.lastProcessedLine === 0) throw error;
      throw new CommandError(
        `${error.message}\nStopped after line ${this.lastProcessedLine}. ${this.formatSummary()}`,
      );
    }
    if (this.rejectedCount > 0 || this.unknownTenantCount > 0) throw new CommandError(this.formatSummary());
    console.log(this.formatSummary());
  }

  private async sendBatch(batch: Entry[]): Promise<void> {
    const [first] = batch as [Entry];
    const items = batch.flatMap(({ json }) => [Buffer.from(','), json]).slice(1);
    const isSingleEvent = batch.length === 1 && first.eventCount === 1;
    try {
      const { outcomes } = await this.send(
        isSingleEvent ? first.json : Buffer.concat([Buffer.from('['), ...items, Buffer.from(']')]),
      );
      this.recordOutcomes(batch, outcomes);
    } catch (error) {
      if (!(error instanceof ApiError) || !INVALID_EVENT_STATUSES.includes(error.status)) throw error;
      if (batch.length === 1) return this.reportInvalidEntry({ line: first.line, reason: error.message });
      // One invalid event fails the whole request, so bisect the batch to publish the valid ones.
      await this.sendBatch(batch.slice(0, batch.length >> 1));
      await this.sendBatch(batch.slice(batch.length >> 1));
    }
    this.lastProcessedLine = batch.at(-1)!.line;
    if (performance.now() - this.reportedAt < PROGRESS_INTERVAL_MS) return;
    this.reportedAt = performance.now();
    console.error(
      `${formatCount(this.publishedCount, 'event')} so far, up to line ${this.lastProcessedLine}`,
    );
  }

  private recordOutcomes(batch: Entry[], outcomes: string[]): void {
    const lines = batch.flatMap(({ line, eventCount }) => Array<number>(eventCount).fill(line));
    for (const [index, outcome] of outcomes.entries()) {
      if (outcome !== 'unknown_tenant') this.publishedCount++;
      else if (++this.unknownTenantCount <= MAX_UNKNOWN_TENANT_MESSAGES) {
        console.error(`line ${lines[index]}: the contract has no such tenant, so the event was not sent`);
      }
    }
  }

  private reportInvalidEntry({ line, reason }: InvalidEntry): void {
    console.error(`line ${line}: ${reason}`);
    this.lastProcessedLine = line;
    if (++this.rejectedCount === MAX_REJECTED_LINES)
      throw new CommandError(`Reached the limit of ${MAX_REJECTED_LINES} rejected lines.`);
  }

  private formatSummary(): string {
    const rejected = this.rejectedCount > 0 ? `; ${formatCount(this.rejectedCount, 'line')} rejected` : '';
    const unknown =
      this.unknownTenantCount > 0
        ? `; ${formatCount(this.unknownTenantCount, 'event')} had an unknown tenant`
        : '';
    return `Published ${formatCount(this.publishedCount, 'event')}${rejected}${unknown}.`;
  }
}

async function* groupIntoBatches(
  entries: AsyncIterable<Entry | InvalidEntry>,
): AsyncGenerator<Entry[] | InvalidEntry> {
  const batch: Entry[] = [];
  let eventCount = 0;
  let byteCount = 0;
  for await (const entry of entries) {
    const fitsInBatch =
      'json' in entry &&
      eventCount + entry.eventCount <= MAX_PUBLISH_EVENTS &&
      byteCount + entry.json.length <= MAX_BATCH_BYTES;
    if (!fitsInBatch && batch.length > 0) {
      yield batch.splice(0);
      eventCount = byteCount = 0;
    }
    if ('reason' in entry) yield entry;
    else if (entry.eventCount > 0) {
      batch.push(entry);
      eventCount += entry.eventCount;
      byteCount += entry.json.length;
    }
  }
  if (batch.length > 0) yield batch;
}
