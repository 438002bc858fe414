import { afterAll, describe, expect, test } from '@jest/globals';
import { waitUntil } from '../support/wait-until.ts';
import { createUniqueName } from '../support/infrastructure.ts';
import { startReceiver } from '../support/receiver.ts';
import { startStack } from '../support/stack.ts';
import { startCollector } from './collector.ts';

const collector = await startCollector();
const receiver = await startReceiver();

/** The SDK reads `process.env`, so the variables are set there too. Returns them as the stack's settings. */
function setTracingVariables(variables) {
  for (const name of Object.keys(process.env)) if (name.startsWith('OTEL_')) delete process.env[name];
  Object.assign(process.env, { OTEL_BSP_SCHEDULE_DELAY: '100' }, variables);
  return variables;
}

const stack = await startStack({
  contracts: [{ name: 'traced', extends: 'standard', retry: { delays: ['1s'] } }],
  settings: setTracingVariables({ OTEL_EXPORTER_OTLP_ENDPOINT: `${collector.url}/` }),
});
afterAll(async () => {
  await stack.stop();
  await Promise.all([receiver.stop(), collector.stop()]);
});

const PARENT_SPAN_ID = 'b'.repeat(16);
const createTraceparent = (digit, flags = '01') => `00-${digit.repeat(32)}-${PARENT_SPAN_ID}-${flags}`;
const getSpans = (tenant) => collector.spans.filter((span) => span.attributes['aviso.tenant'] === tenant);

async function deliverEvent(tenant, fields = {}) {
  await stack.createEndpoint('traced', tenant, { url: receiver.getUrl(`/${tenant}`) });
  await stack.api.requestOrThrow('POST', '/v1/contracts/traced/events', {
    type: 'a.b',
    tenant,
    data: {},
    ...fields,
  });
  return receiver.takeNextRequest(`/${tenant}`);
}

test("each attempt adds a span with only non-private attributes to the record's trace", async () => {
  const path = '/retried?token=private';
  receiver.setResponses('/retried', { status: 503, body: 'private' }, 204);
  const endpoint = await stack.createEndpoint('traced', 'retried', { url: receiver.getUrl(path) });
  const value = JSON.stringify({ id: 1, type: 'order.paid', tenant: 'retried', data: { card: 'private' } });
  await stack.kafka.send([
    { topic: stack.getTopic('traced'), value, headers: { traceparent: createTraceparent('a') } },
  ]);

  await waitUntil(() => getSpans('retried').length === 2);
  const [delivery] = (await stack.api.requestOrThrow('GET', `/v1/endpoints/${endpoint.id}/deliveries`)).items;
  const createExpectedSpan = (failed, attributes) => ({
    service: 'aviso',
    name: 'deliver traced',
    traceId: 'a'.repeat(32),
    parentId: PARENT_SPAN_ID,
    startedAt: expect.any(Number),
    endedAt: expect.any(Number),
    failed,
    attributes: {
      'http.request.method': 'POST',
      'aviso.contract': 'traced',
      'aviso.tenant': 'retried',
      'aviso.endpoint.id': endpoint.id,
      'aviso.event.id': delivery.eventId,
      'aviso.event.type': 'order.paid',
      'aviso.delivery.id': delivery.id,
      ...attributes,
    },
  });
  const [first, second] = getSpans('retried');
  expect([first, second]).toEqual([
    createExpectedSpan(true, {
      'aviso.attempt': 1,
      'aviso.outcome': 'retry',
      'http.response.status_code': 503,
      'error.type': '503',
    }),
    createExpectedSpan(false, {
      'aviso.attempt': 2,
      'aviso.outcome': 'delivered',
      'http.response.status_code': 204,
    }),
  ]);
  const times = [Date.parse(delivery.createdAt), first.startedAt, first.endedAt, second.startedAt];
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});

test('an event without a traceparent starts a trace', async () => {
  await deliverEvent('untraced');
  await waitUntil(() => getSpans('untraced').length === 1);
  expect(getSpans('untraced')[0].parentId).toBeUndefined();
});

test('an event with an unsampled traceparent has no span', async () => {
  await deliverEvent('unsampled', { traceparent: createTraceparent('c', '00') });
  await deliverEvent('sentinel');
  await waitUntil(() => getSpans('sentinel').length === 1);
  expect(getSpans('unsampled')).toEqual([]);
});

test('deliveries continue after a failed export', async () => {
  collector.status = 400;
  await deliverEvent('rejected');
  await waitUntil(() => stack.logs.some(({ msg }) => msg === 'OpenTelemetry SDK reported a problem'));
  expect(await deliverEvent('later')).toBeDefined();
  collector.status = 200;
});

test('tracing adds no request header', async () => {
  const traced = await deliverEvent('on', { traceparent: createTraceparent('d') });
  await stack.restart({ settings: {} });
  const untraced = await deliverEvent('off', { traceparent: createTraceparent('e') });
  expect(Object.keys(traced.headers)).toEqual(Object.keys(untraced.headers));
});

test('no span is exported without an OTLP endpoint', async () => {
  await stack.restart({ services: ['admin-api', 'dispatcher'], settings: {} });
  await deliverEvent('disabled', { traceparent: createTraceparent('e') });
  await stack.stopServices();
  expect(getSpans('disabled')).toEqual([]);
});

test('a shutdown exports the buffered spans', async () => {
  await stack.restart({ settings: setTracingVariables({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url }) });
  await deliverEvent('buffered');
  await stack.stopServices();
  expect(getSpans('buffered')).toHaveLength(1);
});

describe('standard OpenTelemetry variables', () => {
  /** Makes one attempt under `variables`, and returns the requests that the collector has received by the stop. */
  async function exportAttempt(variables, fields = {}) {
    const settings = setTracingVariables({ OTEL_EXPORTER_OTLP_ENDPOINT: collector.url, ...variables });
    await stack.restart({ services: ['admin-api', 'dispatcher'], settings });
    collector.requests.length = 0;
    await deliverEvent(createUniqueName(), fields);
    await stack.stopServices();
    return collector.requests;
  }

  test('set the service name, resource attributes and headers', async () => {
    const requests = await exportAttempt({
      OTEL_SERVICE_NAME: 'webhooks',
      OTEL_RESOURCE_ATTRIBUTES: 'deployment.environment.name=staging',
      OTEL_EXPORTER_OTLP_HEADERS: 'x-team=platform',
    });
    expect(requests).toMatchObject([
      {
        path: '/v1/traces',
        headers: { 'x-team': 'platform' },
        resource: { 'service.name': 'webhooks', 'deployment.environment.name': 'staging' },
      },
    ]);
  });

  test('the traces endpoint alone turns tracing on', async () => {
    const requests = await exportAttempt({
      OTEL_EXPORTER_OTLP_ENDPOINT: '',
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${collector.url}/custom`,
    });
    expect(requests).toMatchObject([{ path: '/custom' }]);
  });

  test('OTEL_TRACES_SAMPLER=always_on overrides an unsampled parent', async () => {
    const fields = { traceparent: createTraceparent('f', '00') };
    expect(await exportAttempt({ OTEL_TRACES_SAMPLER: 'always_on' }, fields)).toHaveLength(1);
  });

  test.each([
    ['OTEL_SDK_DISABLED', 'true'],
    ['OTEL_TRACES_EXPORTER', 'none'],
    ['OTEL_TRACES_SAMPLER_ARG', '0'],
  ])('%s=%s exports nothing', async (name, value) => {
    expect(await exportAttempt({ [name]: value })).toEqual([]);
  });
});
