import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { type ContractExpectations, STANDARD } from './contract-expectations.ts';
import { SECOND } from './durations.ts';
import { type Receiver, startReceiver } from './receiver.ts';
import { type Stack, type StackOptions, startStack } from './stack.ts';
import { type EndpointOptions, TestEndpoint } from './test-endpoint.ts';

/** A busy machine can exceed the pool's connection timeout, after which the job runs again. */
const CONNECT_TIMEOUT = /timeout exceeded when trying to connect|due to connection timeout/;
const MAX_RETRY_LATENESS_MS = 1.5 * SECOND;

export interface HarnessOptions extends StackOptions {
  /** Deletes each test's endpoints after it, so that their retries don't become due in the next test. */
  deleteEndpoints?: boolean;
}

/** One stack and one receiver for a test file. A logged error or a failed background job fails the test. */
export class Harness {
  stack!: Stack;
  receiver!: Receiver;
  private readonly endpoints: TestEndpoint[] = [];

  constructor({ deleteEndpoints, ...stackOptions }: HarnessOptions = {}) {
    beforeAll(async () => {
      this.receiver = await startReceiver();
      this.stack = await startStack(stackOptions);
    });
    afterEach(async () => {
      const endpoints = this.endpoints.splice(0);
      if (deleteEndpoints) await Promise.all(endpoints.map(({ route }) => this.api.delete(route)));
      const logs = this.stack.logs.splice(0);
      // oxlint-disable-next-line jest/no-standalone-expect -- applies to every test
      expect(
        logs.filter(
          ({ level, job, err }) => level === 'error' || (job && err && !CONNECT_TIMEOUT.test(err.message)),
        ),
      ).toEqual([]);
    });
    afterAll(async () => {
      await this.receiver?.stop();
      await this.stack?.stop();
    });
  }

  get api() {
    return this.stack.api;
  }

  get clock() {
    return this.stack.clock;
  }

  /** A string is the name of a contract that extends `standard`. */
  async createEndpoint(contract: string | ContractExpectations, options: EndpointOptions = {}) {
    const expectations = typeof contract === 'string' ? { ...STANDARD, contract } : contract;
    const endpoint = new TestEndpoint(this.stack, options.receiver ?? this.receiver, expectations, options);
    this.endpoints.push(await endpoint.register());
    return endpoint;
  }

  /** Advances the clock to `time` plus `offsetMs`, unless that is in the past. */
  advanceClockTo(time: string | number, offsetMs = 0): void {
    this.clock.advance(Math.max(new Date(time).getTime() + offsetMs - this.clock.now(), 0));
  }

  /** Advances the clock to a pending delivery's next attempt. */
  advanceClockToRetry({ nextAttemptAt }: { nextAttemptAt: string }): void {
    this.advanceClockTo(nextAttemptAt, MAX_RETRY_LATENESS_MS);
  }

  /** Advances the clock from attempt to attempt while the delivery is pending, and returns the delivery. */
  async retryUntilCompleted(endpoint: TestEndpoint, deliveryId: string) {
    let delivery = await endpoint.waitForAttempt(deliveryId, 1);
    while (delivery.status === 'pending') {
      this.advanceClockToRetry(delivery);
      delivery = await endpoint.waitForAttempt(deliveryId, delivery.attempts.length + 1);
    }
    return delivery;
  }
}
