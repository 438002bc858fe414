import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { startHttpServer, PUBLIC_ADDRESS, createTestClient } from '../../../tests/support/egress.ts';

const NON_PUBLIC_HOSTS = [
  '127.0.0.1',
  '2130706433',
  '0x7f.1',
  '017700000001',
  '127.1',
  '127.0.0.1.',
  '１２７.０.０.１',
  '0.0.0.0',
  '0',
  '10.1.2.3',
  '172.16.0.1',
  '192.168.1.1',
  '100.64.0.1',
  '169.254.7.7',
  '198.18.0.1',
  '192.0.2.1',
  '224.0.0.1',
  '240.0.0.1',
  '255.255.255.255',
  'localhost',
  'LOCALHOST.',
  'app.localhost',
  '[::1]',
  '[::]',
  '[::ffff:7f00:1]',
  '[::ffff:10.0.0.1]',
  '[::7f00:1]',
  '[::ffff:0:a00:1]',
  '[fe80::1]',
  '[fec0::1]',
  '[fd00::1]',
  '[ff02::1]',
  '[2001:db8::1]',
  '[2001::a00:1]',
  '[4000::1]',
  '[64:ff9b::a00:1]',
  '[64:ff9b::7f00:1]',
  '[64:ff9b:1::a00:1]',
  '[2002:a00:1::]',
  '[2002:7f00:1::]',
];

describe('with no allowed ranges', () => {
  test.each(NON_PUBLIC_HOSTS)('%s is rejected by both checkUrl and post', async (host) => {
    const { egress, post, dialedAddresses } = createTestClient({ allow: [] });
    const url = `https://${host}/hook`;
    await expect(egress.checkUrl(url, [])).rejects.toMatchObject({
      name: 'TargetError',
      code: 'blocked_address',
    });
    expect(await post(url)).toMatchObject({ status: null, error: { code: 'blocked_address' } });
    expect(dialedAddresses).toEqual([]);
    expect(egress.openSocketCount).toBe(0);
  });

  test.each([PUBLIC_ADDRESS, '[2606:2800:21f::1]', '[64:ff9b::5db8:d70e]', 'hooks.example'])(
    '%s is accepted only over https',
    async (host) => {
      const { egress, post, dialedAddresses } = createTestClient({ allow: [] });
      expect(await egress.checkUrl(`https://${host}/`, [])).toEqual({ url: `https://${host}/`, basic: null });
      await expect(egress.checkUrl(`http://${host}/`, [])).rejects.toMatchObject({ code: 'https_required' });
      expect((await post(`http://${host}/`)).error?.code).toBe('https_required');
      expect(dialedAddresses).toEqual([]);
    },
  );

  test('no notation of a private IPv4 address is accepted', async () => {
    const { egress } = createTestClient({ allow: [] });
    const privateAddress = fc
      .tuple(fc.constantFrom(0x0a00, 0x7f00, 0xa9fe, 0xac1f, 0xc0a8, 0x647f), fc.nat(0xffff))
      .map(([high, low]) => ({
        number: high * 0x10000 + low,
        groups: `${high.toString(16)}:${low.toString(16)}`,
      }));
    await fc.assert(
      fc.asyncProperty(privateAddress, async ({ number, groups }) => {
        const numeric = [number, `0x${number.toString(16)}`, `0${number.toString(8)}`];
        const wrapped = [
          `[::${groups}]`,
          `[::ffff:${groups}]`,
          `[64:ff9b::${groups}]`,
          `[2002:${groups}::1]`,
        ];
        for (const host of [...numeric, ...wrapped]) {
          await expect(egress.checkUrl(`https://${host}`, [])).rejects.toMatchObject({
            code: 'blocked_address',
          });
        }
      }),
      { seed: 1 },
    );
  });

  test('a host that is rebound to a private address after saving is blocked', async () => {
    let address = PUBLIC_ADDRESS;
    const { egress, post, dialedAddresses } = createTestClient({
      allow: [],
      resolver: async () => [address],
    });
    const { url } = await egress.checkUrl('https://turns.example/', []);
    address = '10.0.0.7';
    expect((await post(url)).error).toEqual({
      code: 'blocked_address',
      message: 'turns.example resolves to an address that is not public',
    });
    expect(dialedAddresses).toEqual([]);
  });

  const resolveToMixedAddresses = async () => ['10.0.0.7', PUBLIC_ADDRESS, 'fd00::7'];

  test('a host with public and private addresses cannot be saved', async () => {
    const { egress } = createTestClient({ allow: [], resolver: resolveToMixedAddresses });
    await expect(egress.checkUrl('https://both.example/', [])).rejects.toMatchObject({
      code: 'blocked_address',
    });
  });

  test('only the public address of a host is dialed', async () => {
    const { post, dialedAddresses } = createTestClient({ allow: [], resolver: resolveToMixedAddresses });
    await post('https://both.example/');
    expect(dialedAddresses).toEqual([PUBLIC_ADDRESS]);
  });

  test.each([
    ['does not resolve yet', () => Promise.reject(new Error('no such name'))],
    ['resolves slowly', () => new Promise<string[]>(() => {})],
  ])('an https host that %s can be saved', async (_, resolver) => {
    const { egress } = createTestClient({ allow: [], resolver });
    expect((await egress.checkUrl('https://soon.example/', [])).url).toBe('https://soon.example/');
  });
});

describe('with allowed ranges', () => {
  test.each(['localhost', '127.0.0.1', '[::1]', 'receiver'])('http://%s is a valid target', async (host) => {
    const { port } = await startHttpServer();
    const allow = ['127.0.0.0/8', '::1/128', '10.1.0.0/16'];
    const { egress, post } = createTestClient({ allow, resolver: async () => ['10.1.2.3', 'fd00::3'] });
    const { url } = await egress.checkUrl(`http://${host}:${port}/`, []);
    expect((await post(url)).status).toBe(200);
  });

  test.each([
    ['https://10.2.0.1/', 'blocked_address'],
    ['https://[::ffff:10.1.0.1]/', 'blocked_address'],
    ['http://10.2.0.1/', 'https_required'],
    ['http://public.example/', 'https_required'],
  ])('%s is still rejected', async (url, code) => {
    const { egress, post, dialedAddresses } = createTestClient({ allow: ['10.1.0.0/16'] });
    await expect(egress.checkUrl(url, [])).rejects.toMatchObject({ code });
    expect((await post(url)).error?.code).toBe(code);
    expect(dialedAddresses).toEqual([]);
  });

  test('an invalid range is reported at startup', () => {
    expect(() => createTestClient({ allow: ['10.0.0.0/33'] })).toThrow(
      '"10.0.0.0/33" is not in CIDR notation',
    );
  });
});

describe('forbidden hosts', () => {
  test.each(['bdcai.com', 'api.bdcai.com.', 'API.BDCAI.COM:8443', 'api。bdcai。com', 'x.example@bdcai.com'])(
    '%s is rejected',
    async (host) => {
      const { egress, createTarget, post, dialedAddresses } = createTestClient();
      const url = `https://${host}/`;
      await expect(egress.checkUrl(url, ['bdcai.com'])).rejects.toMatchObject({ code: 'forbidden_host' });
      expect((await post(createTarget(url, { forbiddenHosts: ['BDCAI.com.'] }))).error?.code).toBe(
        'forbidden_host',
      );
      expect(dialedAddresses).toEqual([]);
    },
  );

  test.each(['notbdcai.com', 'bdcai.com.example'])('%s is accepted', async (host) => {
    expect((await createTestClient().egress.checkUrl(`https://${host}`, ['bdcai.com'])).url).toBe(
      `https://${host}`,
    );
  });
});
