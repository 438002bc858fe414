import { X509Certificate } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import pg from 'pg';
import { parse } from 'yaml';
import { SERVICE_NAMES } from '../../apps/cli/src/services.ts';
import {
  verifyAnySignature,
  verifyLastSignature,
  verifyV1aSignature,
  verifyWithStandardWebhooks,
  createV2aVerifier,
  createStripeVerifier,
} from '../support/verifiers.ts';
import { waitUntil } from '../support/wait-until.ts';
import { createDatabase, createUniqueName } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { ADMIN_KEY, startStack } from '../support/stack.ts';
import {
  ACCESS_TOKEN,
  API_KEY_HEADER,
  BASIC_CREDENTIALS,
  ERASED_PAYLOAD,
  OAUTH_CLIENT,
  REPLAYED_COUNT,
} from './fixture.ts';
import { startTunnelProxy } from './tunnel-proxy.ts';

const FIXTURES_DIRECTORY = join(import.meta.dirname, 'fixtures');
/** Longer than the first two retry delays of any built-in contract, and shorter than a rotation's overlap. */
const DOWNTIME_MS = 10 * 60_000;
const VERIFIERS = {
  standard: verifyWithStandardWebhooks,
  bdcai: verifyLastSignature,
  botzetta: verifyAnySignature,
  acme: createStripeVerifier('x-acme-signature'),
};

async function loadDump(url, dump) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(dump).finally(() => client.end());
}

describe.each(readdirSync(FIXTURES_DIRECTORY))('the data of release %s', (release) => {
  const readFixtureFile = (name) => readFileSync(join(FIXTURES_DIRECTORY, release, name), 'utf8');
  const resources = new AsyncDisposableStack();
  const topic = `${createUniqueName()}-acme.events`;
  const { topic: originalTopic } = JSON.parse(readFixtureFile('fixture.json'));
  const fixture = JSON.parse(readFixtureFile('fixture.json').replaceAll(originalTopic.name, topic));
  const { endpoints } = fixture;
  let stack, database, httpReceiver, httpsReceiver;

  const getReceiver = (name) => (name === 'tls' ? httpsReceiver : httpReceiver);
  const waitForRequests = (name, count) => getReceiver(name).waitForRequests(count, `/${name}`);
  const callAction = (name, action) =>
    stack.api.requestOrThrow('POST', `/v1/endpoints/${endpoints[name].id}/${action}`);

  /** The release's responses for single deliveries, oldest first. */
  const getRecordedDeliveries = (name, status) =>
    fixture.responses
      .filter(({ path }) => path.startsWith('/v1/deliveries/'))
      .map(({ body }) => body)
      .filter((delivery) => delivery.endpointId === endpoints[name].id && delivery.status === status)
      .toReversed();

  function expectValidSignatures(name, { headers, body }) {
    const { id, contract, secrets } = endpoints[name];
    const request = { headers, body, arrivedAt: stack.clock.now() };
    const verifiers =
      name === 'ed25519' ? [verifyV1aSignature, createV2aVerifier(id)] : [VERIFIERS[contract]];
    for (const verify of verifiers) {
      expect(secrets.map((secret) => verify(request, secret))).toEqual(secrets.map(() => true));
    }
  }

  /** Each delivery arrives with its recorded body, and is logged under its id after its recorded attempts. */
  async function expectDelivered(name, deliveries) {
    expect(deliveries).not.toEqual([]);
    for (const { id, eventId, body, attempts } of deliveries) {
      const delivery = await waitUntil(async () => {
        const current = await stack.api.requestOrThrow('GET', `/v1/deliveries/${id}`);
        expect(current).toMatchObject({ status: 'delivered', attemptCount: attempts.length + 1 });
        return current;
      });
      expect(delivery).toMatchObject({ eventId, body, attempts: [...attempts, { httpStatus: 200 }] });
      const requests = getReceiver(name)
        .getRequests(`/${name}`)
        .filter(({ headers, text }) => (headers['webhook-id'] ?? JSON.parse(text).id) === eventId);
      expect(requests.map(({ text }) => text)).toEqual([body]);
      expectValidSignatures(name, requests[0]);
    }
  }

  beforeAll(async () => {
    database = await createDatabase();
    resources.defer(database.drop);
    httpReceiver = await startReceiver();
    httpReceiver.setResponses('/token', { body: JSON.stringify({ access_token: ACCESS_TOKEN }) });
    httpsReceiver = await startReceiver({
      tls: { ...fixture.serverCertificate, requestCert: true, rejectUnauthorized: false },
    });
    const proxy = resources.use(
      await startTunnelProxy(httpReceiver.server.address().port, httpsReceiver.server.address().port),
    );
    stack = await startStack({ services: [], contracts: ['standard'] });
    resources.defer(() => stack.stop());
    resources.defer(() => httpReceiver.stop());
    resources.defer(() => httpsReceiver.stop());

    // Kafka assigns topic ids, so the dump gets the name and id of a new topic with the same records.
    await stack.kafka.ensureTopics([{ name: topic, partitions: 1, retentionMs: -1 }]);
    await stack.kafka.send(fixture.topic.records.map((value) => ({ topic, value })));
    const [{ topicId }] = await stack.kafka.listEndOffsets([topic]);
    await loadDump(
      database.url,
      readFixtureFile('database.sql')
        .replaceAll(originalTopic.name, topic)
        .replaceAll(originalTopic.id, topicId),
    );

    await stack.stopServices();
    stack.clock.advance(fixture.stoppedAt - stack.clock.now());
    await stack.restart({
      services: ['admin-api'],
      contracts: [
        'standard',
        'bdcai',
        'botzetta',
        { ...parse(readFixtureFile('contract.yaml')), topics: [topic] },
      ],
      settings: {
        DATABASE_URL: database.url,
        AVISO_ENCRYPTION_KEY: fixture.encryptionKey,
        AVISO_EGRESS_PROXY: proxy.url,
      },
    });
  }, 120_000);
  afterAll(() => resources.disposeAsync());

  test('API responses keep every field and value that the release returned', async () => {
    for (const { path, authorization = `Bearer ${ADMIN_KEY}`, body } of fixture.responses) {
      const response = await stack.api.request('GET', path, undefined, { authorization });
      expect({ path, body: response.body }).toMatchObject({ path, body });
    }
  });

  describe('once the workers start', () => {
    beforeAll(async () => {
      const record = { id: 'during-upgrade', type: 'order.paid', tenant: 'kafka', data: { record: 'new' } };
      await stack.produce('acme', record);
      await stack.stopServices();
      stack.clock.advance(DOWNTIME_MS);
      await stack.restart({ services: SERVICE_NAMES });
    }, 120_000);

    test.each([
      'hmac',
      'rotated',
      'ed25519',
      'basic',
      'headers',
      'oauth',
      'tls',
      'filter',
      'ordered',
      'retrying',
      'rejected',
      'dead',
      'kafka',
      'app',
    ])('the pending deliveries of endpoint "%s" are delivered unchanged', async (name) => {
      await expectDelivered(name, getRecordedDeliveries(name, 'pending'));
    });

    test.each([
      ['basic', 'authorization', `Basic ${btoa(BASIC_CREDENTIALS)}`],
      ['headers', 'x-api-key', API_KEY_HEADER['X-Api-Key']],
      ['oauth', 'authorization', `Bearer ${ACCESS_TOKEN}`],
      ['token', 'authorization', `Basic ${btoa(`${OAUTH_CLIENT.clientId}:${OAUTH_CLIENT.clientSecret}`)}`],
    ])('requests to /%s have the stored credential in %s', async (name, header, expected) => {
      const [request] = await waitForRequests(name, 1);
      expect(request.headers[header]).toBe(expected);
    });

    test('the stored client certificate is presented', async () => {
      httpsReceiver.setResponses('/tls', ({ response }) => ({
        body: response.socket.getPeerCertificate().fingerprint256,
      }));
      const { response } = await callAction('tls', 'test');
      expect(response).toBe(new X509Certificate(fixture.clientCertificate).fingerprint256);
    });

    test('an ordered endpoint receives its queue in order', async () => {
      const expected = getRecordedDeliveries('ordered', 'pending').map(({ eventId }) => eventId);
      const requests = await waitForRequests('ordered', expected.length);
      expect(requests.map(({ headers }) => headers['webhook-id'])).toEqual(expected);
    });

    test('a stored filter applies to new events', async () => {
      const { ids } = await stack.api.requestOrThrow(
        'POST',
        '/v1/contracts/standard/events',
        [12, 13].map((id) => ({ type: 'order.paid', tenant: 'filter', data: { id } })),
      );
      const { items } = await stack.api.requestOrThrow(
        'GET',
        `/v1/endpoints/${endpoints.filter.id}/deliveries`,
      );
      expect(items.map(({ eventId }) => eventId).filter((eventId) => ids.includes(eventId))).toEqual([
        ids[0],
      ]);
    });

    test.each(['paused', 'suspended', 'gone'])(
      'the held deliveries of endpoint "%s" are sent only after a resume',
      async (name) => {
        expect(httpReceiver.getRequests(`/${name}`)).toEqual([]);
        await callAction(name, 'resume');
        await expectDelivered(name, getRecordedDeliveries(name, 'held'));
      },
    );

    test.each([
      ['hmac', 'delivered'],
      ['rejected', 'rejected'],
      ['dead', 'dead'],
      ['discarded', 'discarded'],
    ])('a logged delivery of endpoint "%s" with status %s can be resent', async (name, status) => {
      const [delivery] = getRecordedDeliveries(name, status);
      if (status === 'discarded') await callAction(name, 'resume');
      await stack.api.requestOrThrow('POST', `/v1/deliveries/${delivery.id}/resend`);
      await expectDelivered(name, [delivery]);
    });

    test('an unfinished replay sends each delivery once', async () => {
      const requests = await waitForRequests('replayed', REPLAYED_COUNT);
      const indexes = requests.map(({ json }) => json.data.index).toSorted((left, right) => left - right);
      expect(indexes).toEqual(Array.from({ length: REPLAYED_COUNT }, (_, index) => index));
    });

    test('ingest continues after the topic start, and skips the record that it had accepted', async () => {
      await waitUntil(() =>
        httpReceiver.getRequests('/kafka').some(({ json }) => json.data.record === 'new'),
      );
      const { items } = await stack.api.requestOrThrow(
        'GET',
        `/v1/endpoints/${endpoints.kafka.id}/deliveries`,
      );
      const recorded = ['pending', 'delivered'].flatMap((status) => getRecordedDeliveries('kafka', status));
      expect(items.slice(1).map(({ id }) => id)).toEqual(recorded.map(({ id }) => id));
    });

    test('unfinished purges delete the rows of the erased tenant and the deleted endpoint', async () => {
      const pool = resources.adopt(new pg.Pool({ connectionString: database.url }), (opened) => opened.end());
      await waitUntil(async () => {
        const { rows } = await pool.query(
          `SELECT seq FROM bodies WHERE strpos(body, $1) > 0
           UNION ALL SELECT seq FROM queue WHERE endpoint NOT IN (SELECT key FROM endpoints)
           UNION ALL SELECT seq FROM delivery_log WHERE endpoint NOT IN (SELECT key FROM endpoints)`,
          [ERASED_PAYLOAD],
        );
        expect(rows).toEqual([]);
      });
    });

    test('nothing is sent to a deleted endpoint', () => {
      expect([...httpReceiver.getRequests('/deleted'), ...httpReceiver.getRequests('/erased')]).toEqual([]);
    });
  });
});
