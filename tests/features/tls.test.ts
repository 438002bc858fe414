import type { TLSSocket } from 'node:tls';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { type Authority, createAuthority } from '../support/certificates.ts';
import { STANDARD } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';
import { type ReceivedRequest, type Receiver, startReceiver } from '../support/receiver.ts';
import { searchStoredData } from '../support/search-stored-data.ts';

const harness = new Harness({ contracts: ['standard'], deleteEndpoints: true });

/** Responds with the common name of the client's certificate. */
const echoClientName = ({ response }: ReceivedRequest) => ({
  body: String((response.socket as TLSSocket).getPeerCertificate().subject.CN),
});

describe('tls', () => {
  let authority: Authority;
  let serverAuthReceiver: Receiver;
  let mutualAuthReceiver: Receiver;
  beforeAll(async () => {
    authority = await createAuthority();
    const server = await authority.server();
    serverAuthReceiver = await startReceiver({ tls: server });
    mutualAuthReceiver = await startReceiver({ tls: { ...server, ca: authority.ca, requestCert: true } });
  });
  afterAll(() => Promise.all([serverAuthReceiver.stop(), mutualAuthReceiver.stop()]));

  test('a private CA is trusted only by the endpoints that have it', async () => {
    const tls = { ca: authority.ca };
    const withCa = await harness.createEndpoint(STANDARD, { receiver: serverAuthReceiver, fields: { tls } });
    const withoutCa = await harness.createEndpoint(STANDARD, { receiver: serverAuthReceiver });
    await withCa.deliverEvent();
    await withoutCa.produceEvents();
    const untrusted = { status: 'pending', errorCode: 'bad_certificate' };
    const [{ id }] = await withoutCa.expectDeliveries(untrusted);
    expect(withoutCa.getRequests()).toEqual([]);

    await withoutCa.update({ tls });
    expect(await harness.retryUntilCompleted(withoutCa, id)).toMatchObject({ status: 'delivered' });
    await withCa.update({ tls: null });
    await withCa.produceEvents();
    await withCa.expectDeliveries('delivered', untrusted);
  });

  test("each endpoint's connections present only its own client certificate", async () => {
    const createMutualTlsEndpoint = async (name?: string) => {
      const tls = { ca: authority.ca, ...(name && (await authority.client(name))) };
      return {
        tls,
        endpoint: await harness.createEndpoint(STANDARD, {
          receiver: mutualAuthReceiver,
          responses: [echoClientName],
          fields: { tls },
        }),
      };
    };
    const [clientA, clientB, anonymous] = [
      await createMutualTlsEndpoint('client-a'),
      await createMutualTlsEndpoint('client-b'),
      await createMutualTlsEndpoint(),
    ];
    const getPresentedName = async ({ endpoint }: typeof clientA) => {
      const { headers } = await endpoint.deliverEvent();
      const [{ id }] = await endpoint.listDeliveries(`eventId=${headers['webhook-id']}`);
      return (await endpoint.waitForAttempt(id, 1)).attempts[0].response;
    };
    expect([
      await getPresentedName(clientA),
      await getPresentedName(clientB),
      await getPresentedName(clientA),
    ]).toEqual(['client-a', 'client-b', 'client-a']);
    await anonymous.endpoint.produceEvents();
    await anonymous.endpoint.expectDeliveries({
      status: 'pending',
      httpStatus: null,
      errorCode: 'tls_failed',
    });

    await clientA.endpoint.update({ tls: clientB.tls });
    expect(await getPresentedName(clientA)).toBe('client-b');
  });

  test("a client certificate's private key is not exposed", async () => {
    const tls = { ca: authority.ca, ...(await authority.client()) };
    const endpoint = await harness.createEndpoint(STANDARD, {
      receiver: mutualAuthReceiver,
      fields: { tls },
    });
    await endpoint.deliverEvent();
    const keyLine = tls.key.split('\n')[2]!;
    const state = await endpoint.getState();
    expect(state).toMatchObject({ hasClientCertificate: true, hasPrivateCa: true });
    expect(JSON.stringify(state)).not.toContain(keyLine);
    expect(await searchStoredData(harness.stack, keyLine)).toEqual([]);
  });

  test('invalid or mismatched PEM files are rejected', async () => {
    const [client, other] = [await authority.client('client-a'), await authority.client()];
    const endpoint = await harness.createEndpoint(STANDARD, {
      receiver: mutualAuthReceiver,
      responses: [echoClientName],
    });
    for (const tls of [
      { ca: 'text' },
      { cert: client.cert },
      { key: client.key },
      { ...client, key: other.key },
    ]) {
      const { body } = await harness.api.patch(endpoint.route, { tls });
      expect(body).toMatchObject({ status: 422, errors: [{ field: 'tls' }] });
    }
  });

  test('PEM files with a byte order mark and CRLF line endings are accepted', async () => {
    const client = await authority.client('client-a');
    const endpoint = await harness.createEndpoint(STANDARD, {
      receiver: mutualAuthReceiver,
      responses: [echoClientName],
    });
    const windowsFiles = Object.entries({ ...client, ca: authority.ca }).map(([field, pem]) => [
      field,
      `\uFEFF${pem.replaceAll('\n', '\r\n')}`,
    ]);
    await endpoint.update({ tls: Object.fromEntries(windowsFiles) });
    expect(await endpoint.postAction('test')).toMatchObject({ ok: true, response: 'client-a' });
  });
});
