import type { Cluster } from '../cluster.ts';
import type { LoadGenerator } from '../load-generator.ts';

/** The switch to a database that lacks the latest commits. Times are from `performance.now()`. */
export interface Rewind {
  /** The copy has every commit from before this time. */
  cutoffAt: number;
  /** When Aviso was routed to the copy. */
  switchedAt: number;
  /** The HTTP events in [start, end) were acknowledged after the copy was complete, by the former primary. */
  unreplicatedEvents: { start: number; end: number };
}

export interface FaultContext {
  cluster: Cluster;
  load: LoadGenerator;
  /** In [0, 1), derived from the seed. It selects the replica or the duration of the outage. */
  random: number;
  /** Waits until the selected tenants receive an event that becomes due after the call. */
  waitForDeliveries: (isSelected?: (tenant: number) => boolean) => Promise<void>;
  /** Waits for deliveries to all tenants, and records the duration as the recovery time. */
  measureRecovery: () => Promise<void>;
  recordRewind: (rewind: Rewind) => void;
}

export interface Fault {
  name: string;
  /** Set if it can prevent a dispatcher from storing a result, which permits a duplicate. */
  mayLoseResults?: boolean;
  /** Set if recovery is measured. Such a fault runs alone. */
  recoveryTargetMs?: number;
  inject(context: FaultContext): Promise<void>;
}

/** A fault as it occurred. It lasts until every process is ready and deliveries have resumed. */
export interface Injection {
  fault: Fault;
  startedAt: number;
  endedAt: number;
  recoveryMs?: number;
  rewind?: Rewind;
}

export const RECOVERY_TARGET_MS = 15_000;
/** For faults that leave a large backlog, which recovery includes. */
export const BACKLOG_RECOVERY_TARGET_MS = 60_000;
