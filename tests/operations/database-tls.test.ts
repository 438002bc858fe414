import { appendFileSync, chownSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { Database } from '#lib/database';
import { startLocalPostgres } from '#lib/local-servers';
import { Log } from '#lib/observability';
import { createAuthority } from '../support/certificates.ts';

const directory = mkdtempSync(join(tmpdir(), 'aviso-tls-'));
const [authority, untrustedAuthority] = await Promise.all([createAuthority(), createAuthority('Another CA')]);
const postgres = await startLocalPostgres({ dataDir: directory, settings: { shared_buffers: '16MB' } });
afterAll(async () => {
  await postgres.stop();
  rmSync(directory, { recursive: true });
});

async function restartWithCertificate(names) {
  const dataDirectory = join(directory, 'data');
  const { uid, gid } = statSync(dataDirectory);
  const { cert, key } = await authority.server(names);
  for (const [name, pem] of Object.entries({ 'server.crt': cert, 'server.key': key })) {
    writeFileSync(join(dataDirectory, name), pem, { mode: 0o600 });
    chownSync(join(dataDirectory, name), uid, gid);
  }
  appendFileSync(join(dataDirectory, 'postgresql.conf'), 'ssl = on\n');
  await postgres.stop();
  await postgres.start();
}

/** Whether the connections of both pools are encrypted. */
async function isEncrypted(settings, query = '') {
  const mergedSettings = { DATABASE_URL: postgres.url + query, DATABASE_TLS: false, ...settings };
  const database = await Database.open(mergedSettings, Log.create('silent'));
  const statement = { name: 'ssl', text: 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()' };
  const rows = await Promise.all([database.run(statement), database.hot.run(statement)]);
  await database.close();
  return rows.flat().every(({ ssl }) => ssl);
}

test('a server without TLS is rejected', async () => {
  await expect(isEncrypted({ DATABASE_TLS: true })).rejects.toThrow(/DATABASE_URL.*does not support SSL/);
});

test('a certificate for another host is rejected', async () => {
  await restartWithCertificate(['localhost']);
  await expect(isEncrypted({ DATABASE_CA_FILE: authority.ca })).rejects.toThrow(/does not match/);
});

test.each(['', '?sslmode=require', '?sslmode=verify-full', '?sslmode=disable', '?ssl=true'])(
  'DATABASE_CA_FILE determines trust, with "%s" in the URL',
  async (query) => {
    if (query === '') await restartWithCertificate(['127.0.0.1']);
    expect(await isEncrypted({ DATABASE_CA_FILE: authority.ca }, query)).toBe(true);
    await expect(isEncrypted({ DATABASE_CA_FILE: untrustedAuthority.ca }, query)).rejects.toThrow(
      /DATABASE_URL.*certificate.*DATABASE_CA_FILE/,
    );
  },
);

test('DATABASE_CA_FILE overrides sslrootcert in the URL', async () => {
  const query = '?sslmode=verify-full&sslrootcert=/missing/root.crt';
  expect(await isEncrypted({ DATABASE_CA_FILE: authority.ca }, query)).toBe(true);
});

test('sslrootcert in the URL supplies the CA for DATABASE_TLS', async () => {
  writeFileSync(join(directory, 'root.crt'), authority.ca);
  expect(await isEncrypted({ DATABASE_TLS: true }, `?sslrootcert=${join(directory, 'root.crt')}`)).toBe(true);
});

test("without a CA, only the system's authorities are trusted", async () => {
  await expect(isEncrypted({ DATABASE_TLS: true })).rejects.toThrow(/certificate.*DATABASE_CA_FILE/);
});
