import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '../../database.ts';
import { QueueRepository } from '../queue/queue.repository.ts';
import { EVALUATE_HEALTH, type HealthChange, type PauseRules } from './health-evaluation.ts';
import { ENDPOINT_STATUS_SQL, type EndpointStatus, type PausedReason } from './status.ts';

const RESET_HEALTH = {
  name: 'reset-endpoint-health',
  text: /* sql */ `
    UPDATE endpoints SET failing_since = NULL, consecutive_failures = 0, answered_gone = false, slowed_until = NULL
    WHERE key = @endpoint`,
};

const PAUSE = {
  name: 'pause-endpoint',
  text: /* sql */ `
    WITH paused AS (
      UPDATE endpoints SET paused_reason = @reason, paused_at = coalesce(paused_at, @time)
      WHERE key = @endpoint AND (paused_reason IS NULL OR (@reason = 'suspended' AND paused_reason <> 'suspended'))
      RETURNING contract, id, tenant, app
    )
    INSERT INTO notices (type, time, contract, endpoint_id, tenant, app, reason)
    SELECT 'endpoint.paused', @time, contract, id, tenant, app, @reason FROM paused RETURNING key`,
};

const LOCK_PAUSED = {
  name: 'lock-paused-endpoint',
  text: `SELECT paused_reason AS reason FROM endpoints WHERE key = @endpoint
    AND paused_reason IS NOT NULL FOR NO KEY UPDATE`,
};

const RESUME = {
  name: 'resume-endpoint',
  text: /* sql */ `
    WITH resumed AS (
      UPDATE endpoints
      SET paused_reason = NULL, paused_at = NULL, failing_since = NULL, consecutive_failures = 0,
          answered_gone = false, slowed_until = NULL, failing_noticed = false, retries_expired = false
      WHERE key = @endpoint
      RETURNING contract, id, tenant, app
    )
    INSERT INTO notices (type, time, contract, endpoint_id, tenant, app, reason)
    SELECT 'endpoint.resumed', @time, contract, id, tenant, app, @reason FROM resumed`,
};

const COUNT_BY_STATUS = {
  name: 'count-endpoints-by-status',
  text: `SELECT contract, count(*), ${ENDPOINT_STATUS_SQL} AS status FROM endpoints GROUP BY contract, status`,
};

/** The health and pause columns of `endpoints`. A change writes its notice in the same statement. */
@Injectable()
export class EndpointHealthRepository {
  constructor(
    private readonly database: Database,
    private readonly queue: QueueRepository,
  ) {}

  /**
   * Pauses the endpoints whose stored health violates a rule, and writes the notices that are due.
   * Evaluates all endpoints if `endpoints` is null. Call it until it returns no change.
   */
  evaluateHealth({
    rules,
    endpoints,
    now,
  }: {
    rules: PauseRules[];
    endpoints: number[] | null;
    now: number;
  }): Promise<HealthChange[]> {
    return this.database.run(EVALUATE_HEALTH, {
      rules: JSON.stringify(rules),
      endpoints,
      time: new Date(now),
    });
  }

  /**
   * Clears the endpoint's failures and makes its waiting retries due. A pause remains.
   * After the commit, wake the endpoint from the start of its queue.
   */
  async resetHealth(
    transaction: Transaction,
    { endpoint, now }: { endpoint: number; now: number },
  ): Promise<void> {
    await transaction.run(RESET_HEALTH, { endpoint });
    while (await this.queue.cancelRetryDelays({ endpoint, now }, transaction));
  }

  /**
   * Returns false if nothing changed: only a suspension overrides another pause.
   * After the commit, request a health check, which publishes the notice.
   */
  async pauseEndpoint(
    transaction: Transaction,
    { endpoint, reason, now }: { endpoint: number; reason: PausedReason; now: number },
  ): Promise<boolean> {
    return (await transaction.run(PAUSE, { endpoint, reason, time: new Date(now) })).length > 0;
  }

  /**
   * Ends a pause of any kind. Returns false if the endpoint was not paused.
   * After the commit, wake the endpoint from the start of its queue and request a health check.
   */
  async resumeEndpoint(
    transaction: Transaction,
    { endpoint, holdForMs, now }: { endpoint: number; holdForMs: number; now: number },
  ): Promise<boolean> {
    const [pause] = await transaction.run<{ reason: PausedReason }>(LOCK_PAUSED, { endpoint });
    if (!pause) return false;
    while (await this.queue.discardHeldDeliveries({ endpoint, holdForMs, now }, transaction));
    while (await this.queue.cancelRetryDelays({ endpoint, now }, transaction));
    await transaction.run(RESUME, { endpoint, reason: pause.reason, time: new Date(now) });
    return true;
  }

  countEndpointsByStatus(): Promise<{ contract: string; status: EndpointStatus; count: number }[]> {
    return this.database.run(COUNT_BY_STATUS);
  }
}
