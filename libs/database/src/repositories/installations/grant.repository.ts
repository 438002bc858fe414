import { Injectable } from '@nestjs/common';
import { toTextArray } from '../../binary-arrays.ts';
import { Database, type Transaction } from '../../database.ts';
import { getRevocation, type Grant, type Recipient, type RevocationReason } from './revocation.ts';

export interface GrantKey {
  contract: string;
  app: string;
  tenant: string;
}

const READ_GRANTS = {
  name: 'read-grants',
  text: /* sql */ `
    SELECT coalesce(json_agg(granted), '[]') AS grants FROM (
      SELECT (SELECT entitled FROM tenants WHERE id = requested.tenant
        AND contract = requested.contract) AS entitled,
        (SELECT shared_scopes((SELECT scopes FROM apps WHERE id = i.app AND contract = i.contract), i.scopes)
         FROM installations i
         WHERE tenant = requested.tenant AND contract = requested.contract AND app = requested.app) AS scopes
      FROM unnest(@contracts::text[], @apps::text[], @tenants::text[]) requested (contract, app, tenant)
    ) granted`,
};

function createGrantParameters(keys: GrantKey[]) {
  return {
    contracts: toTextArray(keys.map((key) => key.contract)),
    apps: toTextArray(keys.map((key) => key.app)),
    tenants: toTextArray(keys.map((key) => key.tenant)),
  };
}

/** Reads tenants' entitlements and installations' effective scopes. */
@Injectable()
export class GrantRepository {
  constructor(private readonly database: Database) {}

  /** What each app may receive from each tenant, in the order of `keys`. */
  async readGrants(keys: GrantKey[]): Promise<Grant[]> {
    return (await this.database.hot.run<{ grants: Grant[] }>(READ_GRANTS, createGrantParameters(keys)))[0]!
      .grants;
  }

  /** For each of `events`, why the recipient may not receive it, or null if it may. */
  async readRevocations(
    { recipient, events }: { recipient: Recipient; events: { type: string; tenant: string }[] },
    transaction?: Transaction,
  ): Promise<(RevocationReason | null)[]> {
    const keys = events.map(({ tenant }) => ({
      contract: recipient.contract,
      app: recipient.app ?? '',
      tenant,
    }));
    const [row] = await (transaction ?? this.database).run<{ grants: Grant[] }>(
      READ_GRANTS,
      createGrantParameters(keys),
    );
    return row!.grants.map((grant, index) => getRevocation(recipient, events[index]!.type, grant));
  }
}
