import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { formatBrokerAddress, parseBrokerAddress } from './broker-address.ts';

test('parsing a formatted address returns its host and port', async () => {
  const addresses = fc.record({ host: fc.oneof(fc.domain(), fc.ipV4(), fc.ipV6()), port: fc.nat(65_535) });
  await fc.assert(
    fc.property(addresses, (address) => {
      expect(parseBrokerAddress(formatBrokerAddress(address))).toEqual(address);
    }),
    { seed: 7 },
  );
});

test.each(['kafka', '::1:9092', '[kafka]:9092', 'kafka:65536', 'SSL://kafka:9092'])(
  '%s is rejected',
  (address) => {
    expect(parseBrokerAddress(address)).toBeUndefined();
  },
);
