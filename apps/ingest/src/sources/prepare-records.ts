import type { Contract, PreparedEvent } from '#lib/contract';
import type { Rejection } from '#lib/database';
import { EventRejection, readKafkaRecord } from '#lib/envelope';
import type { Outcome } from '#lib/fan-out';
import type { IncomingRecord } from '#lib/kafka';
import type { Log } from '#lib/observability';

const CONFLICT_REASON =
  'an earlier event has the same tenant, type, source and id, but other data or another time';

export interface EventRecord {
  offset: number;
  timestamp: number;
  /** Upstream's id. */
  id: string;
  event: PreparedEvent;
}

/** Every record is in exactly one of the lists, each of which is in offset order. */
export interface PreparedRecords {
  eventRecords: EventRecord[];
  rejections: Rejection[];
  /** `ignored` is a tombstone. */
  skipped: { offset: number; outcome: 'ignored' | 'suppressed' }[];
}

/** Validates Kafka records against a contract and renders their events. */
export function prepareRecords(contract: Contract, records: IncomingRecord[], log: Log): PreparedRecords {
  const prepared: PreparedRecords = { eventRecords: [], rejections: [], skipped: [] };
  for (const record of records) {
    const { offset, timestamp, unreadable, endOffset = offset + 1 } = record;
    if (unreadable) {
      prepared.rejections.push({ offset, lastOffset: endOffset - 1, code: 'unreadable', reason: unreadable });
      continue;
    }
    try {
      const incoming = readKafkaRecord(record);
      const event = incoming && contract.prepareEvent(incoming);
      if (event) prepared.eventRecords.push({ offset, timestamp, id: incoming.id, event });
      else prepared.skipped.push({ offset, outcome: incoming ? 'suppressed' : 'ignored' });
    } catch (error) {
      prepared.rejections.push({ offset, ...describeError(contract, error, log) });
    }
  }
  return prepared;
}

/** `outcomes` has one entry for each of the first `eventRecords`. */
export function listConflicts(eventRecords: EventRecord[], outcomes: Outcome[]): Rejection[] {
  return eventRecords
    .filter((_, index) => outcomes[index] === 'conflict')
    .map(({ offset, id, event: { type, tenant } }) => ({
      offset,
      code: 'conflict',
      reason: CONFLICT_REASON,
      type,
      tenant,
      id,
    }));
}

function describeError(contract: Contract, error: unknown, log: Log): Omit<Rejection, 'offset'> {
  if (error instanceof EventRejection) {
    const { type, tenant, id } = error.identity;
    return {
      code: error.code,
      reason: error.message,
      type: type ?? undefined,
      tenant: tenant === null ? undefined : normalizeIfValid(contract, tenant),
      id: id ?? undefined,
    };
  }
  // Reading a record does no I/O, so a retry would fail again and block the partition.
  log.error('Unexpected error while parsing a Kafka record; record rejected', {
    err: error,
    contract: contract.name,
  });
  return { code: 'internal_error', reason: 'Aviso failed to read the record; its log has the error' };
}

/** A value that is not a tenant id may be personal data, which a thin contract must not store. */
function normalizeIfValid(contract: Contract, tenant: string): string | undefined {
  try {
    return contract.normalizeTenant(tenant);
  } catch {
    return undefined;
  }
}
