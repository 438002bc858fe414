import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { renderSettingsPage } from './settings-page.ts';
import { readSettings } from './settings.ts';

const [KEY, OLDER_KEY] = ['k'.repeat(32), 'o'.repeat(32)];
const REQUIRED = {
  DATABASE_URL: 'postgres://aviso:hunter2@db/aviso',
  KAFKA_BROKERS: 'kafka:9092',
  AVISO_ADMIN_KEY: KEY,
  AVISO_ENCRYPTION_KEY: KEY,
};

function getErrors(environment) {
  try {
    readSettings(environment);
  } catch (error) {
    return error.message.split('\n');
  }
  return [];
}

test('unset settings have safe defaults', () => {
  expect(readSettings(REQUIRED)).toMatchObject({
    AVISO_HOST: '127.0.0.1',
    AVISO_PORT: 8080,
    AVISO_METRICS_PORT: 9464,
    AVISO_CONTRACTS: ['standard', 'bdcai', 'botzetta'],
    AVISO_EGRESS_ALLOW: [],
    AVISO_PORTAL_ORIGINS: [],
    AVISO_PUBLISH_KEY: undefined,
    OTEL_EXPORTER_OTLP_ENDPOINT: undefined,
  });
});

test('every missing setting is reported', () => {
  expect(getErrors({})).toEqual(Object.keys(REQUIRED).map((name) => `${name}: is required`));
});

test('blank values and surrounding whitespace are ignored', () => {
  const paddedEntries = Object.entries(REQUIRED).map(([name, value]) => [name, ` ${value}\r\n`]);
  expect(
    readSettings({ ...Object.fromEntries(paddedEntries), AVISO_PORT: '', AVISO_PUBLISH_KEY: ' ' }),
  ).toEqual(readSettings(REQUIRED));
});

test.each([
  ['AVISO_ADMIN_KEY', `${KEY}, ${OLDER_KEY},`, [KEY, OLDER_KEY]],
  ['KAFKA_BROKERS', 'a:9092, [::1]:9093', ['a:9092', '[::1]:9093']],
  ['DATABASE_TLS', 'TRUE', true],
  ['DATABASE_TLS', '0', false],
  ['DATABASE_CA_FILE', import.meta.filename, readFileSync(import.meta.filename, 'utf8')],
  ['AVISO_PUBLIC_URL', 'https://example.com/a/hooks/?b#c', 'https://example.com/a/hooks'],
  ['AVISO_PUBLIC_URL', 'https://Hooks.example.com/', 'https://hooks.example.com'],
  ['AVISO_EGRESS_ALLOW', '10.1.0.0/16,fd00::/8', ['10.1.0.0/16', 'fd00::/8']],
  ['OTEL_TRACES_SAMPLER_ARG', '0.01', 0.01],
])('%s is parsed (%#)', (name, text, value) => {
  expect(readSettings({ ...REQUIRED, [name]: text })[name]).toEqual(value);
});

test.each([
  ['DATABASE_URL', 'mysql://aviso:hunter2@db', 'must start with postgres://'],
  ['KAFKA_BROKERS', 'PLAINTEXT://kafka:9092', 'must be host:port pairs'],
  ['AVISO_ADMIN_KEY', `${KEY},hunter2`, 'each key must have at least 32 characters'],
  ['AVISO_PORT', 'tcp://10.0.0.1:80', 'must be an integer from 0 to 65535'],
  ['AVISO_PORT', '65536', 'must be an integer from 0 to 65535'],
  ['AVISO_EGRESS_ALLOW', '10.1.0.0', 'must be CIDR ranges, such as 10.1.0.0/16'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'collector:4318', 'must be an http or https URL'],
  ['OTEL_TRACES_SAMPLER_ARG', '10', 'must be a number from 0 to 1'],
])('%s=%s is rejected without revealing its value', (name, text, cause) => {
  expect(getErrors({ ...REQUIRED, [name]: text })).toEqual([`${name}: ${cause}`]);
});

test('the error for an unreadable file has its path', () => {
  expect(getErrors({ ...REQUIRED, KAFKA_CA_FILE: '/nowhere/ca.pem' })).toEqual([
    expect.stringMatching(/^KAFKA_CA_FILE: .*ENOENT.*\/nowhere\/ca\.pem/),
  ]);
});

test('a SASL user name without a password is rejected', () => {
  expect(getErrors({ ...REQUIRED, KAFKA_SASL_MECHANISM: 'SCRAM-SHA-512', KAFKA_SASL_USERNAME: 'a' })).toEqual(
    ['KAFKA_SASL_PASSWORD: is required with KAFKA_SASL_MECHANISM'],
  );
});

test('docs/settings.md matches the output of `npm run generate:settings`', () => {
  const page = readFileSync(resolve(import.meta.dirname, '../../../docs/settings.md'), 'utf8');
  expect(page).toBe(renderSettingsPage());
  expect(page).not.toContain('undefined');
});

test.each([
  [
    { KAFKA_SASL_MECHANISM: 'OAUTHBEARER', KAFKA_OAUTH_CLIENT_ID: 'a' },
    ['KAFKA_OAUTH_TOKEN_URL', 'KAFKA_OAUTH_CLIENT_SECRET'],
  ],
  [{ KAFKA_SASL_MECHANISM: 'aws-iam' }, ['KAFKA_AWS_REGION']],
])('a token mechanism requires its own settings: %j', (environment, missing) => {
  expect(getErrors({ ...REQUIRED, ...environment })).toEqual(
    missing.map((name) => `${name}: is required with KAFKA_SASL_MECHANISM`),
  );
});
