import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { waitUntil } from '../support/wait-until.ts';
import { type Stack, startStack } from '../support/stack.ts';
import { BOTZETTA, DocumentedApi, createProblemMatcher, STANDARD } from './documented-api.ts';

const REJECTED = `${STANDARD}/rejected-events`;

let stack: Stack;
let api: DocumentedApi;

beforeAll(async () => {
  stack = await startStack({ contracts: ['standard', 'botzetta'], services: ['admin-api'] });
  api = await DocumentedApi.create(stack);
});
afterAll(() => stack.stop());

/** Offsets 1 to `rowCount`, rejected a minute apart. */
function insertRejections(contract, rowCount) {
  return stack.runSql(
    `INSERT INTO rejected_events (contract, topic, partition, "offset", code, reason, type, tenant, source_id, rejected_at)
     SELECT $1, $1 || n % 2, 0, n, 'code' || n / 4, 'reason', 'type' || n % 3, 'tenant' || n / 3, 'id' || n,
            timestamptz '2100-01-01Z' + n * interval '1 min'
     FROM generate_series(1, $2::integer) n`,
    [contract, rowCount],
  );
}

const deleteAll = () => stack.runSql('DELETE FROM rejected_events; DELETE FROM jobs');
const listRecords = async (query = '', path = REJECTED) => (await api.listPages(`${path}?${query}`)).flat();
const getOffsets = (records) => records.map(({ offset }) => offset);
const createPosition = (offset) => ({ topic: `standard${offset % 2}`, partition: 0, offset });

describe('with a short list', () => {
  const FILTERS: [Record<string, string>, number[]][] = [
    [{ type: 'type1' }, [4, 1]],
    [{ tenant: 'tenant1' }, [5, 4, 3]],
    [{ id: 'id2' }, [2]],
    [{ code: 'code0' }, [3, 2, 1]],
    [{ topic: 'standard0' }, [6, 4, 2]],
    [{ since: '2100-01-01T00:02:00Z', until: '2100-01-01T00:04:00Z' }, [4, 3, 2]],
    [{ tenant: 'tenant1', type: 'type1' }, [4]],
    [{ type: 'unknown' }, []],
  ];
  const SELECTIONS: [object, number[]][] = [
    ...FILTERS,
    [{ records: [2, 5, 5, 99].map(createPosition) }, [5, 2]],
    [{ records: [2, 5].map(createPosition), code: 'code0' }, [2]],
    [{ records: [{ topic: 'botzetta1', partition: 0, offset: 1 }] }, []],
  ];

  beforeEach(async () => {
    await deleteAll();
    await insertRejections('standard', 6);
    await insertRejections('botzetta', 6);
  });

  test.each(FILTERS)('the list filtered by %j has offsets %j', async (filter, expected) => {
    const query = new URLSearchParams({ ...filter, limit: '2' });
    expect(getOffsets(await listRecords(String(query)))).toEqual(expected);
  });

  test.each<[object | undefined, number[]]>([...SELECTIONS, [undefined, [6, 5, 4, 3, 2, 1]]])(
    'a retry of %j marks offsets %j',
    async (selection, expected) => {
      const job = await api.requestOrThrow('POST', `${REJECTED}/retry`, selection);
      expect(job).toMatchObject({ count: expected.length, status: 'running', processedCount: 0 });
      const records = [...(await listRecords()), ...(await listRecords('', `${BOTZETTA}/rejected-events`))];
      expect(getOffsets(records.filter(({ retryRequested }) => retryRequested))).toEqual(expected);
    },
  );

  test.each(SELECTIONS)('a dismissal of %j deletes offsets %j', async (selection, expected) => {
    const job = await api.requestOrThrow('POST', `${REJECTED}/dismiss`, selection);
    expect(job).toMatchObject({
      count: expected.length,
      status: 'completed',
      processedCount: expected.length,
    });
    expect(getOffsets(await listRecords())).toEqual(
      [6, 5, 4, 3, 2, 1].filter((offset) => !expected.includes(offset)),
    );
    expect(await listRecords('', `${BOTZETTA}/rejected-events`)).toHaveLength(6);
  });

  test.each(['retry', 'dismiss'])('%s with dryRun only counts', async (action) => {
    const before = await listRecords();
    const { status, body } = await api.post(`${REJECTED}/${action}`, { type: 'type1', dryRun: true });
    expect([status, body]).toEqual([200, { count: 2, capped: false }]);
    expect(await listRecords()).toEqual(before);
  });

  test('a dismissal requires a selection', async () => {
    expect(await api.post(`${REJECTED}/dismiss`)).toMatchObject(
      createProblemMatcher(422, 'invalid_field', 'body'),
    );
  });

  test.each([{ records: [] }, { type: '' }, { tenant: null }])(
    '%j is rejected instead of selecting all records',
    async (selection) => {
      const [field] = Object.keys(selection);
      expect(await api.post(`${REJECTED}/retry`, selection)).toMatchObject(
        createProblemMatcher(422, 'invalid_field', field),
      );
    },
  );

  test("the operator's job is hidden from a tenant", async () => {
    const { id } = await api.requestOrThrow('POST', `${REJECTED}/retry`);
    await api.requestOrThrow('PUT', `${STANDARD}/tenants/tenant1`);
    const tenantApi = await api.createPortalClient(`${STANDARD}/tenants/tenant1`);
    expect(await tenantApi.get(`/v1/jobs/${id}`)).toMatchObject(createProblemMatcher(404, 'not_found'));
  });
});

describe('with more rows than one statement scans', () => {
  beforeAll(async () => {
    await deleteAll();
    await insertRejections('standard', 51_000);
  });

  test('a filtered list continues past an empty page', async () => {
    expect((await api.listPages(`${REJECTED}?id=id7`)).map(getOffsets)).toEqual([[], [7]]);
  });

  test('a dismissal that ingest completes deletes only the records selected at its start', async () => {
    const job = await api.requestOrThrow('POST', `${REJECTED}/dismiss`, { type: 'type1' });
    expect(job).toMatchObject({ count: 17_000, status: 'running', processedCount: 2000 });
    await insertRejections('standard', 1);
    await stack.restart({ services: ['admin-api', 'ingest'] });
    await waitUntil(async () =>
      expect(await api.requestOrThrow('GET', `/v1/jobs/${job.id}`)).toMatchObject({
        status: 'completed',
        processedCount: 17_000,
      }),
    );
    expect(getOffsets(await listRecords('type=type1'))).toEqual([1]);
  });
});
