import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import ipaddr from 'ipaddr.js';
import { DnsResolver } from './dns-resolver.ts';
import { type SystemDnsConfig, readSystemDnsConfig } from './system-dns-config.ts';

type Zone = Record<
  string,
  { A?: string[] | 'no-response'; AAAA?: string[] | 'no-response'; servfail?: true }
>;

let stopNameServer = () => {};
afterEach(() => stopNameServer());

/** Serves `zone` on loopback, and returns a DnsResolver that queries only this server. */
async function startNameServer(zone: Zone, systemConfig?: SystemDnsConfig) {
  const queriedNames: string[] = [];
  const server = createSocket('udp4', (query, peer) => {
    const labels = [];
    let offset = 12;
    for (; query[offset]; offset += query[offset]! + 1)
      labels.push(query.toString('latin1', offset + 1, offset + 1 + query[offset]!));
    const name = labels.join('.').toLowerCase();
    const type = query.readUInt16BE(offset + 1);
    if (type === 1) queriedNames.push(name);
    const entry = zone[name];
    const addresses = entry?.[type === 1 ? 'A' : 'AAAA'] ?? [];
    if (addresses === 'no-response') return;
    const responseCode = entry?.servfail ? 2 : entry ? 0 : 3;
    const header = [
      ...query.subarray(0, 2),
      0x81,
      0x80 | responseCode,
      0,
      1,
      0,
      addresses.length,
      0,
      0,
      0,
      0,
    ];
    const records = addresses.flatMap((address) => {
      const bytes = ipaddr.parse(address).toByteArray();
      return [0xc0, 12, 0, type, 0, 1, 0, 0, 0, 60, 0, bytes.length, ...bytes];
    });
    server.send(
      Buffer.from([...header, ...query.subarray(12, offset + 5), ...records]),
      peer.port,
      peer.address,
    );
  });
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const dns = new DnsResolver({ systemConfig, servers: [`127.0.0.1:${server.address().port}`] });
  stopNameServer = () => {
    dns.close();
    server.close();
  };
  return { dns, queriedNames };
}

test('concurrent and later lookups share one cached query', async () => {
  const { dns, queriedNames } = await startNameServer({
    'a_b.example': { A: ['192.0.2.1'], AAAA: ['2001:db8::1'] },
  });
  const results = await Promise.all([dns.resolveHost('a_b.example'), dns.resolveHost('a_b.example')]);
  results.push(await dns.resolveHost('a_b.example'));
  expect(results).toEqual(Array(3).fill(['192.0.2.1', '2001:db8::1']));
  expect(queriedNames).toEqual(['a_b.example']);
  expect(dns['cache'].getRemainingTTL('a_b.example')).toBeLessThanOrEqual(60_000);
});

test('IPv4 addresses precede IPv6 addresses', async () => {
  const { dns } = await startNameServer({ 'both.example': { AAAA: ['2001:db8::1'], A: ['192.0.2.1'] } });
  expect(await dns.resolveHost('both.example')).toEqual(['192.0.2.1', '2001:db8::1']);
});

test('a host with one address family resolves', async () => {
  const { dns } = await startNameServer({
    'four.example': { A: ['192.0.2.1'], AAAA: 'no-response' },
    'six.example': { AAAA: ['2001:db8::1'] },
  });
  expect(await dns.resolveHost('four.example')).toEqual(['192.0.2.1']);
  expect(await dns.resolveHost('six.example')).toEqual(['2001:db8::1']);
});

test.each([
  ['missing.example', 'unknown_host'],
  ['empty.example', 'unknown_host'],
  ['broken.example', 'dns_failed'],
])('%s is cached as %s for at most 5 s', async (name, code) => {
  const { dns } = await startNameServer({ 'empty.example': {}, 'broken.example': { servfail: true } });
  await expect(dns.resolveHost(name)).rejects.toMatchObject({ code, message: expect.stringContaining(name) });
  expect(dns['cache'].getRemainingTTL(name)).toBeLessThanOrEqual(5000);
});

test('pending queries do not delay another lookup', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `hangs${index}.example`);
  const zone: Zone = Object.fromEntries(
    names.map((name) => [name, { A: 'no-response', AAAA: 'no-response' }]),
  );
  const { dns } = await startNameServer({ ...zone, 'fine.example': { A: ['192.0.2.1'] } });
  const pendingLookups = names.map((name) => dns.resolveHost(name).catch(({ code }) => code));
  expect(await Promise.race([...pendingLookups, dns.resolveHost('fine.example')])).toEqual(['192.0.2.1']);
  dns.close();
  expect(await Promise.all(pendingLookups)).toEqual(Array(20).fill('dns_failed'));
});

function startWithSystemConfig() {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'aviso-dns-'));
  const [hostsPath, resolvConfPath] = [join(directory.path, 'hosts'), join(directory.path, 'resolv.conf')];
  writeFileSync(
    hostsPath,
    '# 10.0.0.1 old\r\n10.0.0.2\tBilling billing.internal # new\r\nfd00::2 billing\r\n',
  );
  writeFileSync(resolvConfPath, 'search old.example\nsearch shop.svc.cluster.local svc.cluster.local\n');
  return startNameServer(
    { orders: { servfail: true }, 'orders.shop.svc.cluster.local': { A: ['10.0.0.3'] } },
    readSystemDnsConfig(hostsPath, resolvConfPath),
  );
}

test('a host in the hosts file resolves without a query', async () => {
  const { dns, queriedNames } = await startWithSystemConfig();
  expect(await dns.resolveHost('billing')).toEqual(['10.0.0.2', 'fd00::2']);
  expect(queriedNames).toEqual([]);
});

test('the search domains are appended', async () => {
  const { dns } = await startWithSystemConfig();
  expect(await dns.resolveHost('orders')).toEqual(['10.0.0.3']);
  expect(await dns.resolveHost('orders.shop')).toEqual(['10.0.0.3']);
});

test('a comment in the hosts file is ignored', async () => {
  const { dns } = await startWithSystemConfig();
  await expect(dns.resolveHost('old')).rejects.toMatchObject({ code: 'unknown_host' });
});
