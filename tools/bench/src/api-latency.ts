import type { Aviso } from './aviso.ts';
import type { BenchmarkRun } from './benchmark-run.ts';
import { getPercentile, type Measurements } from './measurements.ts';

type RequestFactory = (sample: number) => [method: string, path: string, body?: object];

const SAMPLE_COUNT = 100;
/** All routes share the app's limit of 120 requests per minute. */
const APP_SAMPLE_COUNT = 15;
const UNKNOWN_EVENT_ID = 'msg_00000000000080008000000000000000';

/** Returns the p99 latency of each request, sent sequentially. */
async function measureRequests(
  aviso: Aviso,
  requests: Record<string, RequestFactory>,
  sampleCount: number,
  headers?: string[],
) {
  const measurements: Measurements = {};
  for (const [name, createRequest] of Object.entries(requests)) {
    const latencies: number[] = [];
    for (let sample = 0; sample < sampleCount; sample++) {
      const [method, path, body] = createRequest(sample);
      const startedAt = performance.now();
      await aviso.api.sendRequest(method, path, body && JSON.stringify(body), headers);
      latencies.push(performance.now() - startedAt);
    }
    measurements[`p99 ms: ${name}`] = getPercentile(latencies, 0.99);
  }
  return measurements;
}

/** The filters match nothing, which is their worst case: they read the endpoint's entire log. */
async function measureAdminApi({ sender: aviso, receiver }: BenchmarkRun<Aviso>): Promise<Measurements> {
  const contract = aviso.contractPath;
  const getEndpointPath = (sample: number) =>
    `/v1/endpoints/${aviso.endpointIds[sample % aviso.endpointIds.length]}`;
  const { items } = await aviso.api.requestJson<{ items: { id: string }[] }>(
    'GET',
    `${getEndpointPath(0)}/deliveries?limit=100`,
  );
  const getDeliveryPath = (sample: number) => `/v1/deliveries/${items[sample % items.length]!.id}`;
  const listDeliveries =
    (query: string): RequestFactory =>
    (sample) => ['GET', `${getEndpointPath(sample)}/deliveries?${query}`];
  const [distantTime, recentTime] = ['2020-01-01T00:00:00Z', new Date(Date.now() - 20_000).toISOString()];
  const getTenantPath = (sample: number) => `${contract}/tenants/new-${sample}`;
  const getAppPath = (sample: number) => `${contract}/apps/new-${sample}`;

  return measureRequests(
    aviso,
    {
      'list deliveries': listDeliveries(''),
      'deliveries by status': listDeliveries('status=dead'),
      'deliveries by type': listDeliveries('type=never.sent'),
      'deliveries by tenant': listDeliveries('tenant=nobody'),
      'deliveries by event id': listDeliveries(`eventId=${UNKNOWN_EVENT_ID}`),
      'deliveries by time': listDeliveries(`until=${distantTime}`),
      'read a delivery': (sample) => ['GET', getDeliveryPath(sample)],
      'activity chart': (sample) => ['GET', `${getEndpointPath(sample)}/activity`],
      'pending deliveries': (sample) => ['GET', `${getEndpointPath(sample)}/owed`],
      'list endpoints': () => ['GET', `${contract}/endpoints`],
      'list backlogs': () => ['GET', `${contract}/backlogs`],
      'search tenants': () => ['GET', `${contract}/tenants?search=nobody`],
      'list rejected events': () => ['GET', `${contract}/rejected-events`],
      publish: (sample) => ['POST', `${contract}/events`, { type: 'one.more', tenant: sample + 1, data: {} }],
      resend: (sample) => ['POST', `${getDeliveryPath(sample)}/resend`],
      replay: (sample) => ['POST', `${getEndpointPath(sample)}/replay`, { since: recentTime }],
      'change an endpoint': (sample) => ['PATCH', getEndpointPath(sample), { description: 'changed' }],
      'rotate a secret': (sample) => ['POST', `${getEndpointPath(sample)}/rotate-secret`, {}],
      pause: (sample) => ['POST', `${getEndpointPath(sample)}/pause`],
      resume: (sample) => ['POST', `${getEndpointPath(sample)}/resume`],
      'create a tenant': (sample) => ['PUT', getTenantPath(sample), {}],
      'create an endpoint': (sample) => [
        'POST',
        `${getTenantPath(sample)}/endpoints`,
        { url: receiver.getUrl('ok', sample) },
      ],
      'create a portal link': (sample) => [
        'POST',
        `${getTenantPath(sample)}/portal-links`,
        { role: 'admin' },
      ],
      'create an app': (sample) => ['PUT', getAppPath(sample), { sandboxTenant: '1' }],
      'publish a version': (sample) => ['POST', `${getAppPath(sample)}/versions`],
      'install an app': (sample) => ['PUT', `${getAppPath(sample)}/installations/1`, { scopes: [] }],
      'list apps': () => ['GET', `${contract}/apps`],
    },
    SAMPLE_COUNT,
  );
}

async function measureAppApi(aviso: Aviso): Promise<Measurements> {
  const client = { clientId: 'bench', clientSecret: 'the-secret-of-the-benchmark-app' };
  await aviso.api.requestJson('PUT', `${aviso.contractPath}/apps/bench`, { sandboxTenant: '1', ...client });
  // The app takes over an endpoint, so that its log is as long as the others.
  await aviso.executeSql(`UPDATE endpoints SET tenant = NULL, app = 'bench' WHERE id = $1`, [
    aviso.endpointIds[0],
  ]);
  const headers = ['authorization', `Basic ${btoa(`${client.clientId}:${client.clientSecret}`)}`];
  const webhook = '/plataforma/v1/webhook';
  const page = await aviso.api.sendRequest('GET', `${webhook}/entregas`, undefined, headers);
  const { entregas } = JSON.parse(page) as { entregas: { id: string }[] };
  const requests: Record<string, RequestFactory> = {
    'app: state': () => ['GET', webhook],
    'app: log': () => ['GET', `${webhook}/entregas`],
    'app: log by status': () => ['GET', `${webhook}/entregas?status=falhou`],
    'app: log by type': () => ['GET', `${webhook}/entregas?evento=never.sent`],
    'app: log by company': () => ['GET', `${webhook}/entregas?companyId=999999`],
    'app: resend': (sample) => ['POST', `${webhook}/entregas/${entregas[sample]!.id}/reenviar`],
    'app: reactivate': () => ['POST', `${webhook}/reativar`],
  };
  return measureRequests(aviso, requests, APP_SAMPLE_COUNT, headers);
}

/** Measures both APIs against the log that the run has produced. Deletions come last. */
export async function measureApiLatency(run: BenchmarkRun<Aviso>): Promise<Measurements> {
  const aviso = run.sender;
  const deletions: Record<string, RequestFactory> = {
    'delete an endpoint': (sample) => ['DELETE', `/v1/endpoints/${aviso.endpointIds[sample]}`],
    'erase a tenant': (sample) => ['DELETE', `${aviso.contractPath}/tenants/${100 - sample}`],
  };
  return {
    ...(await measureAdminApi(run)),
    ...(await measureAppApi(aviso)),
    ...(await measureRequests(aviso, deletions, 50)),
  };
}
