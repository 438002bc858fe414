import { applyDecorators, Injectable, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { isObservable, lastValueFrom, throwError } from 'rxjs';
import { Metrics } from '#lib/observability';
import { Kafka } from './kafka.ts';
import type { Consumer, GrouplessSubscription, RecordBatch, Subscription } from './types.ts';

/** Marks the controller method that handles each `RecordBatch` of `service`. If it throws, the batch is retried. */
export function OnBatch(service: string): MethodDecorator {
  // Without a filter, Nest replaces the handler's error with "Internal server error".
  return applyDecorators(
    EventPattern(service),
    UseFilters({ catch: (error: unknown) => throwError(() => error) }),
  );
}

/** Nest's transport for Kafka consumers. Batches are ordered within a partition, and concurrent across partitions. */
@Injectable()
export class BatchTransport extends Server implements CustomTransportStrategy {
  private readonly subscriptions = new Map<string, Subscription | GrouplessSubscription>();
  private readonly consumers = new Map<string, Consumer>();

  constructor(
    private readonly kafka: Kafka,
    private readonly metrics: Metrics,
  ) {
    super();
  }

  /** Sets what the `@OnBatch(service)` method consumes. Call it from `onModuleInit`. */
  subscribe(service: string, subscription: Subscription | GrouplessSubscription): void {
    this.subscriptions.set(service, subscription);
  }

  isConsuming(service: string): boolean {
    return this.consumers.get(service)?.ready ?? false;
  }

  /** Returns before the consumers have connected. */
  listen(done: (error?: Error) => void): void {
    const lag = this.metrics.gauge('consumer_lag_records', 'Records not yet read.', ['service', 'topic']);
    for (const [service, subscription] of this.subscriptions) {
      const handler = this.getHandlerByPattern(service);
      if (!handler) return done(new Error(`No controller method is marked with @OnBatch('${service}')`));
      const handleBatch = async (batch: RecordBatch): Promise<void> => {
        const result: unknown = await handler(batch);
        // A handler that throws resolves to an Observable that fails.
        if (isObservable(result)) await lastValueFrom(result, { defaultValue: undefined });
      };
      const onLag = (topic: string, recordCount: number) => lag.set({ service, topic }, recordCount);
      this.consumers.set(service, this.kafka.consume({ onLag, ...subscription }, handleBatch));
    }
    done();
  }

  async close(): Promise<void> {
    await Promise.all(this.consumers.values().map((consumer) => consumer.stop()));
  }

  on(): never {
    throw new Error('BatchTransport has no events');
  }

  unwrap<Client>(): Client {
    return this.kafka as Client;
  }
}
