import { Injectable } from '@nestjs/common';
import { Database } from '../../database.ts';

/** The settings of a contract that maintenance needs after the contract has been unloaded. */
export interface ContractPolicy {
  contract: string;
  retentionMs: number;
  holdForMs: number;
}

export interface UnloadedContract {
  contract: string;
  holdForMs: number;
  unloadedAt: number;
}

const SAVE_POLICIES = {
  name: 'save-contract-policies',
  text: /* sql */ `
    INSERT INTO log_retention (contract, retention_ms, hold_for_ms)
    SELECT * FROM json_to_recordset(@policies) policy (contract text, "retentionMs" bigint, "holdForMs" bigint)
    ORDER BY contract
    ON CONFLICT (contract) DO UPDATE SET retention_ms = excluded.retention_ms, hold_for_ms = excluded.hold_for_ms`,
};

// While any replica loads a contract, it keeps clearing the time that the others set.
const TRACK_UNLOADED = {
  name: 'track-unloaded-contracts',
  text: /* sql */ `
    WITH changed AS (
      UPDATE log_retention SET unloaded_at = CASE WHEN unloaded_at IS NULL THEN @now::bigint END
      WHERE (contract = ANY (@loadedNames::text[])) = (unloaded_at IS NOT NULL)
    )
    SELECT contract, hold_for_ms AS "holdForMs", coalesce(unloaded_at, @now) AS "unloadedAt"
    FROM log_retention WHERE contract <> ALL (@loadedNames)`,
};

@Injectable()
export class ContractPolicyRepository {
  constructor(private readonly database: Database) {}

  async savePolicies(policies: ContractPolicy[]): Promise<void> {
    await this.database.run(SAVE_POLICIES, { policies: JSON.stringify(policies) });
  }

  /** Returns the stored contracts that are not among `loadedNames`, and records since when they have been missing. */
  trackUnloadedContracts(parameters: { loadedNames: string[]; now: number }): Promise<UnloadedContract[]> {
    return this.database.run(TRACK_UNLOADED, parameters);
  }
}
