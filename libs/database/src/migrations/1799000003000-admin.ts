import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = /* sql */ `
CREATE TABLE portal_tokens (
  hash       text COLLATE "C" PRIMARY KEY,
  contract   text COLLATE "C" NOT NULL,
  tenant     text COLLATE "C",
  app        text COLLATE "C",
  role       text NOT NULL,
  locale     text NOT NULL,
  expires_at timestamptz NOT NULL,
  CONSTRAINT portal_tokens_one_owner CHECK (num_nonnulls(tenant, app) = 1),
  CONSTRAINT portal_tokens_role CHECK (role IN ('admin', 'viewer')),
  FOREIGN KEY (tenant, contract) REFERENCES tenants ON DELETE CASCADE,
  FOREIGN KEY (app, contract) REFERENCES apps ON DELETE CASCADE
);
CREATE INDEX portal_tokens_of_tenant ON portal_tokens (tenant) WHERE tenant IS NOT NULL;
CREATE INDEX portal_tokens_of_app ON portal_tokens (app) WHERE app IS NOT NULL;
CREATE INDEX portal_tokens_by_expiry ON portal_tokens (expires_at);

CREATE TABLE app_versions (
  app_key      bigint NOT NULL REFERENCES apps (key) ON DELETE CASCADE,
  version      integer NOT NULL,
  event_types  text[] NOT NULL,
  scopes       text[] NOT NULL,
  published_at timestamptz NOT NULL,
  PRIMARY KEY (app_key, version)
);

-- When each of an app's requests of the last minute came, oldest first.
CREATE TABLE app_requests (
  app_key bigint PRIMARY KEY REFERENCES apps (key) ON DELETE CASCADE,
  times   bigint[] NOT NULL
) WITH (fillfactor = 50);

-- Without case or accents, so that "sao" finds "São".
CREATE FUNCTION searchable(words text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
  RETURN lower(regexp_replace(normalize(words COLLATE "default", NFD), '[\\u0300-\\u036f]', '', 'g'));
ALTER TABLE tenants ADD search_text text COLLATE "C"
  GENERATED ALWAYS AS (searchable(id || ' ' || coalesce(name, ''))) STORED;
ALTER TABLE apps ADD search_text text COLLATE "C"
  GENERATED ALWAYS AS (searchable(id || ' ' || coalesce(name, ''))) STORED;

-- New installations are numbered above those that a company is likely to import later, and within 32 bits.
ALTER TABLE installations ALTER id RESTART WITH 1000000000, ADD key bigint GENERATED ALWAYS AS IDENTITY;

-- The condition always holds. It keeps these indexes out of the plans of the delivery path's lookups.
CREATE INDEX tenants_newest ON tenants (contract, key) WHERE key > 0;
CREATE INDEX apps_newest ON apps (contract, key) WHERE key > 0;
CREATE INDEX installations_newest ON installations (app, contract, key) WHERE key > 0;
`;

/** What only the API needs: portal tokens, app versions, the apps' request counter, search and paging. */
export class Admin1799000003000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE app_requests, app_versions, portal_tokens;
      DROP INDEX tenants_newest, apps_newest;
      ALTER TABLE installations DROP key;
      ALTER TABLE tenants DROP search_text;
      ALTER TABLE apps DROP search_text;
      DROP FUNCTION searchable`);
  }
}
