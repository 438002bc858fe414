import { fork } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

export type Behaviour = 'ok' | 'slow' | 'hang' | 'flaky' | 'token';

export interface ExpectedEvents {
  firstEvent: number;
  eventCount: number;
  fanOut: number;
}

interface Certificate {
  cert: string;
  key: string;
}

export type ReceiverCommand =
  | { name: 'listen'; tls?: Certificate }
  | ({ name: 'expectEvents' } & ExpectedEvents)
  | { name: 'getCounters' | 'getReport' };

export interface ReceiverCounters {
  deliveryCount: number;
  duplicateCount: number;
  attemptCount: number;
  /** Deliveries outside the expected range, such as those of a background load. */
  backgroundCount: number;
  peakSocketCount: number;
  lastFirstAttemptAt: number;
  /** The retries received by `lastFirstAttemptAt`. */
  retryCount: number;
}

export interface ReceiverReport extends ReceiverCounters {
  /** Indexed by event and then by endpoint; 0 for a delivery that was not received. */
  arrivalTimes: Float64Array;
  /** From each failed attempt to the next. */
  retryIntervalsMs: number[];
}

/** After this time without any arrival, the remaining deliveries count as lost. */
const IDLE_TIMEOUT_MS = 45_000;

/** The endpoints' server: node:http in a child process that records every arrival. */
export class Receiver implements Disposable {
  private readonly child = fork(new URL('receiver-process.js', import.meta.url), {
    serialization: 'advanced',
    execArgv: [],
  });
  private readonly pendingResolvers: ((result: never) => void)[] = [];
  origin = '';

  private constructor(readonly tls: Certificate | undefined) {}

  static async start(tls?: Certificate): Promise<Receiver> {
    const receiver = new Receiver(tls);
    receiver.child.on('message', (result) => receiver.pendingResolvers.shift()!(result as never));
    const port = await receiver.sendCommand<number>({ name: 'listen', tls });
    receiver.origin = `${tls ? 'https' : 'http'}://127.0.0.1:${port}`;
    return receiver;
  }

  getUrl(behaviour: Behaviour, endpoint: number): string {
    return `${this.origin}/${behaviour}/${endpoint}`;
  }

  /** Resets the counters. */
  expectEvents(expected: ExpectedEvents): Promise<void> {
    return this.sendCommand({ name: 'expectEvents', ...expected });
  }

  async waitForDeliveries(expectedCount: number): Promise<void> {
    let latest = { deliveryCount: -1, at: 0 };
    for (;;) {
      const { deliveryCount } = await this.sendCommand<ReceiverCounters>({ name: 'getCounters' });
      if (deliveryCount > latest.deliveryCount) latest = { deliveryCount, at: performance.now() };
      if (deliveryCount >= expectedCount || performance.now() - latest.at > IDLE_TIMEOUT_MS) return;
      await sleep(100);
    }
  }

  getReport(): Promise<ReceiverReport> {
    return this.sendCommand({ name: 'getReport' });
  }

  [Symbol.dispose](): void {
    this.child.kill();
  }

  private sendCommand<Result>(command: ReceiverCommand): Promise<Result> {
    this.child.send(command);
    return new Promise((resolve) => this.pendingResolvers.push(resolve));
  }
}
