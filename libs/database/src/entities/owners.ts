import { Column, Entity, PrimaryColumn, VirtualColumn } from 'typeorm';

/** Options of a column that PostgreSQL fills. */
export const GENERATED = { insert: false, update: false };

/** The owner of an endpoint or a portal token. Exactly one of `tenant` and `app` is set. */
export interface Owner {
  contract: string;
  tenant: string | null;
  app: string | null;
}

/** Returns the condition that selects an owner's endpoints or portal tokens. */
export function toOwnerCondition({ contract, tenant, app }: Owner) {
  return tenant === null ? { contract, app: app! } : { contract, tenant };
}

export abstract class OwnerEntity {
  @PrimaryColumn('text') contract!: string;
  @PrimaryColumn('text') id!: string;
  @Column({ type: 'bigint', ...GENERATED }) key!: number;
  @Column('text', { nullable: true }) name!: string | null;
  @Column('text', { name: 'search_text', select: false, ...GENERATED }) searchText?: string;
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}

@Entity('tenants')
export class TenantEntity extends OwnerEntity {
  @Column('boolean') entitled!: boolean;
}

@Entity('apps')
export class AppEntity extends OwnerEntity {
  @Column('text', { name: 'sandbox_tenant' }) sandboxTenant!: string;
  @Column('text', { name: 'client_id' }) clientId!: string;
  @Column('text', { name: 'client_secret_hash' }) clientSecretHash!: string;
  @Column('text', { name: 'draft_event_types', array: true }) draftEventTypes!: string[];
  @Column('text', { name: 'draft_scopes', array: true }) draftScopes!: string[];
  @Column('integer') version!: number;
  @Column('text', { name: 'event_types', array: true }) eventTypes!: string[];
  @Column('text', { array: true }) scopes!: string[];
}

@Entity('app_versions')
export class AppVersionEntity {
  @PrimaryColumn('bigint', { name: 'app_key' }) appKey!: number;
  @PrimaryColumn('integer') version!: number;
  @Column('text', { name: 'event_types', array: true }) eventTypes!: string[];
  @Column('text', { array: true }) scopes!: string[];
  @Column('timestamptz', { name: 'published_at' }) publishedAt!: Date;
}

@Entity('installations')
export class InstallationEntity {
  @PrimaryColumn('text') contract!: string;
  @PrimaryColumn('text') tenant!: string;
  @PrimaryColumn('text') app!: string;
  @Column('bigint') id!: number;
  @Column({ type: 'bigint', ...GENERATED }) key!: number;
  @Column('text', { array: true }) scopes!: string[];
  /** The consented scopes that the published version requests, computed by the function that fan-out uses. */
  @VirtualColumn('text', {
    query: (alias) =>
      `SELECT shared_scopes(apps.scopes, ${alias}.scopes) FROM apps WHERE apps.contract = ${alias}.contract AND apps.id = ${alias}.app`,
  })
  effectiveScopes!: string[];
  @Column('timestamptz', { name: 'created_at' }) createdAt!: Date;
}
