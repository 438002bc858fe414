import { describe, expect, test } from '@jest/globals';
import { BDCAI, STANDARD } from '../support/contract-expectations.ts';
import { Harness } from '../support/harness.ts';

const harness = new Harness({ contracts: ['bdcai', 'standard'], deleteEndpoints: true });

/** `data` is the last member of a pass-through body. */
const extractData = ({ text }: { text: string }) =>
  text.slice(text.indexOf('"data":') + '"data":'.length, -1);

describe.each([BDCAI, STANDARD])('$contract', (expectations) => {
  describe('data', () => {
    test('is byte-identical in the first attempt, a retry, a resend and the log', async () => {
      const data = '{"zz":1, "10":2,"2":3,"id":9007199254740993,"p":1.10,"e":1e400,\r\n\t"t":"\\u00e9 é\\/"}';
      const endpoint = await harness.createEndpoint(expectations, { responses: [500, 200] });
      await endpoint.produceEvents(endpoint.buildRecord(data));
      const [{ id }] = await endpoint.expectDeliveries({});
      await harness.retryUntilCompleted(endpoint, id);
      await endpoint.resendDelivery(id);
      const bodies = [
        ...(await endpoint.waitForRequests(3)),
        { text: (await endpoint.getDelivery(id)).body },
      ];
      expect(bodies.map(extractData)).toEqual([data, data, data, data]);
    });

    test('is unchanged in a batch that contains NUL or unpaired surrogates', async () => {
      const batch = ['before', 'a\\u0000b', '\\ud800', '\\udc00\\ud800', '\u2028', 'after'].map(
        (text) => `{"text":"${text}"}`,
      );
      const endpoint = await harness.createEndpoint(expectations, {
        responses: [({ body }) => ({ body: `\0${String(body)}` })],
      });
      await endpoint.produceEvents(...batch.map((data) => endpoint.buildRecord(data)));
      const log = await endpoint.expectDeliveries(...batch.map(() => 'delivered'));
      const logged = await Promise.all(
        log.map(async ({ id }) => ({ text: (await endpoint.getDelivery(id)).body })),
      );
      expect(endpoint.getRequests().map(extractData).sort()).toEqual(batch.toSorted());
      expect(logged.map(extractData)).toEqual(batch);
    });

    test(`is limited to a body of ${expectations.maxBodyBytes} bytes`, async () => {
      const endpoint = await harness.createEndpoint(expectations);
      const remainingBytes =
        expectations.maxBodyBytes - (await endpoint.deliverEvent({ data: { text: '' } })).body.length;
      const text = '€'.repeat(Math.floor(remainingBytes / 3)) + 'x'.repeat(remainingBytes % 3);
      const [rejected] = await endpoint.expectRejections(
        1,
        { data: { text: `${text}x` } },
        { data: { text } },
      );
      expect(rejected.code).toBe('body_too_large');
      expect((await endpoint.waitForNextRequest()).body).toHaveLength(expectations.maxBodyBytes);
      await endpoint.expectDeliveries('delivered', 'delivered');
    });
  });

  test('only control characters make an identifier of an event invalid', async () => {
    const endpoint = await harness.createEndpoint(expectations, { tenant: 'Señor "Ñu" 😀/%20\\' });
    const rejected = await endpoint.expectRejections(
      4,
      { tenant: 'a\0b' },
      { tenant: 'a\nb' },
      { id: 'a\0b' },
      { type: 'a\r\nb' },
      { id: '😀' },
    );
    expect(rejected.map(({ reason }) => reason.split(' ')[0]).sort()).toEqual([
      'id',
      'tenant',
      'tenant',
      'type',
    ]);
    await endpoint.expectDeliveries({ status: 'delivered', tenant: endpoint.tenant });
  });
});
