import { expect } from '@jest/globals';
import { waitUntil } from '../support/wait-until.ts';
import { createUniqueName } from '../support/infrastructure.ts';

export const SERVICES = ['ingest', 'dispatcher', 'admin-api'] as const;
export const BASE = '/v1/contracts/acme';

export const defineContracts = (topics: string[], overrides = {}) => [
  { name: 'acme', extends: 'standard', topics, ...overrides },
];

/** Each of the tenant's events has its name as id and as data. `createEndpoint` also creates the tenant. */
export function defineTenant(stack, receiver) {
  const tenant = createUniqueName();
  const listReceived = (): string[] =>
    receiver.getRequests(`/${tenant}`).map(({ body }) => JSON.parse(String(body)).data.name);
  return {
    tenant,
    createEndpoint: () => stack.createEndpoint('acme', tenant, { url: receiver.getUrl(`/${tenant}`) }),
    createEvent: (name: string, fields = {}) =>
      JSON.stringify({ id: name, type: 'a.b', tenant, data: { name }, ...fields }),
    expectReceived: (names: string[]) =>
      waitUntil(() => expect(listReceived().sort()).toEqual(names.toSorted())),
  };
}

export async function getTopicIngestion(stack, topic: string) {
  const { topics } = await stack.api.requestOrThrow('GET', `${BASE}/ingestion`);
  return topics.find((entry) => entry.topic === topic);
}
