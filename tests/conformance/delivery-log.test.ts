import { describe, expect, test } from '@jest/globals';
import { BUILT_IN_EXPECTATIONS } from '../support/contract-expectations.ts';
import { DAY, MINUTE } from '../support/durations.ts';
import { Harness } from '../support/harness.ts';

const harness = new Harness({ deleteEndpoints: true });

describe.each(BUILT_IN_EXPECTATIONS)('$contract', (expectations) => {
  describe('the delivery log', () => {
    /** Returns all 60 deliveries and the two pages that list them. Only the newest delivery has failed. */
    async function listTwoPages() {
      const endpoint = await harness.createEndpoint(expectations);
      const batch = Array.from({ length: 59 }, (_, index) => index + 1);
      await endpoint.produceEvents(...batch);
      await endpoint.expectDeliveries(...batch.map(() => 'delivered'));
      endpoint.setResponses(503);
      await endpoint.produceEvents();
      const all = await endpoint.expectDeliveries(...batch.map(() => 'delivered'), { httpStatus: 503 });

      const owner = await endpoint.createPortalApi();
      const first = await owner.requestOrThrow('GET', `${endpoint.route}/deliveries`);
      const last = await owner.requestOrThrow('GET', `${endpoint.route}/deliveries?before=${first.next}`);
      return { all, first, last };
    }

    test('has the last 50 deliveries, with status and error, on its first page', async () => {
      const { first } = await listTwoPages();
      expect(first.items).toHaveLength(50);
      expect(first.items[0]).toMatchObject({ status: 'pending', error: expect.stringContaining('503') });
    });

    test('lists each delivery of a batch once across pages', async () => {
      const { all, first, last } = await listTwoPages();
      expect([...first.items, ...last.items].map(({ id }) => id)).toEqual(all.map(({ id }) => id).reverse());
      expect(last.next).toBeNull();
    });

    test('retains a delivery for between 30 and 31 days', async () => {
      const endpoint = await harness.createEndpoint(expectations);
      await endpoint.deliverEvent();
      const [older] = await endpoint.expectDeliveries('delivered');
      harness.clock.advance(DAY + 2 * MINUTE);
      const request = await endpoint.deliverEvent();
      const [, newer] = await endpoint.expectDeliveries('delivered', 'delivered');

      harness.advanceClockTo(newer.createdAt, 30 * DAY - MINUTE);
      await endpoint.expectDeliveries({ id: newer.id });
      expect((await harness.api.get(`/v1/deliveries/${older.id}`)).status).toBe(404);
      await endpoint.resendDelivery(newer.id);
      expect((await endpoint.waitForNextRequest()).text).toBe(request.text);
    });
  });
});
