import type { Contract } from '#lib/contract';
import { type AppEntity, TenantEntity } from '#lib/database';
import { Problem } from '../http/problem.ts';

export function checkOwnerKind({ name, endpoints }: Contract, kind: 'tenant' | 'app'): void {
  if (endpoints.owners.includes(kind)) return;
  throw new Problem('not_offered', `The contract ${name} does not support endpoints owned by ${kind}s.`);
}

export function checkEntitled(owner: TenantEntity | AppEntity): void {
  if (!(owner instanceof TenantEntity) || owner.entitled) return;
  throw new Problem(
    'not_entitled',
    `The tenant ${owner.id} is not entitled: its plan does not include webhooks.`,
  );
}
