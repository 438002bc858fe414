import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { Clock } from '#lib/common';
import type { Contract, PreparedEvent } from '#lib/contract';
import { EventRejection, type HttpHeaders, readPublishRequest } from '#lib/envelope';
import { FanOutService, type PublishResult } from '#lib/fan-out';
import type { published } from './event-schemas.ts';

type Published = z.output<typeof published>;

const NO_RESULTS: PublishResult = { conflictAt: null, outcomes: [], endpointCounts: [] };
const CONFLICT_MESSAGE = 'an earlier event has the same id, but different data or a different time';

@Injectable()
export class EventsService {
  constructor(
    private readonly fanOut: FanOutService,
    private readonly clock: Clock,
  ) {}

  async publish(contract: Contract, body: Buffer | undefined, headers: HttpHeaders): Promise<Published> {
    try {
      const prepared = this.prepareEvents(contract, body, headers);
      const events = prepared.filter((event) => event !== null);
      const { conflictAt, outcomes, endpointCounts } =
        events.length > 0 ? await this.fanOut.acceptAllOrNone(contract, events) : NO_RESULTS;
      if (conflictAt !== null) {
        const conflict = new EventRejection('conflict', CONFLICT_MESSAGE);
        throw prepared.length > 1 ? conflict.withIndex(prepared.indexOf(events[conflictAt]!)) : conflict;
      }
      const suppressedCount = prepared.length - events.length;
      if (suppressedCount > 0) this.fanOut.countEvents(contract, 'suppressed', suppressedCount);

      const alignWithRequest = <Value>(values: Value[], ifSuppressed: Value) => {
        let index = 0;
        return prepared.map((event) => (event ? values[index++]! : ifSuppressed));
      };
      return {
        ids: prepared.map((event) => event && contract.formatEventId(event.uuid)),
        endpointCounts: alignWithRequest(endpointCounts, 0),
        outcomes: alignWithRequest(outcomes as Published['outcomes'], 'suppressed'),
      };
    } catch (error) {
      if (error instanceof EventRejection) this.fanOut.countEvents(contract, 'rejected');
      throw error;
    }
  }

  private prepareEvents(
    contract: Contract,
    body: Buffer | undefined,
    headers: HttpHeaders,
  ): (PreparedEvent | null)[] {
    return readPublishRequest(body, headers, this.clock.now()).map((event, index, { length }) => {
      try {
        return contract.prepareEvent(event);
      } catch (error) {
        throw error instanceof EventRejection && length > 1 ? error.withIndex(index) : error;
      }
    });
  }
}
