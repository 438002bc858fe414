import type { Receiver } from './receiver.ts';
import { createThroughputMeasure, DEFAULT_DELIVERY_COUNT, DEFAULT_GROUP, type Scenario } from './scenario.ts';

const DELIVERY_COUNT = DEFAULT_DELIVERY_COUNT / 2;

const LIMITS = { maxConcurrency: 8, rateLimit: 10_000 };
const ORDERED = { ordered: true };
const FILTER = { filter: 'data.branch < 4 && tenant != "0"' };
const HEADERS = { headers: { 'X-Team': 'sales', 'X-Api-Key': 'k' } };
const ED25519 = { signing: 'ed25519' };
const getOauthFields = (receiver: Receiver) => ({
  auth: { type: 'oauth2', tokenUrl: receiver.getUrl('token', 0), clientId: 'a', clientSecret: 'b' },
});

function createScenario(description: string, getFields: (receiver: Receiver) => object): Scenario {
  return {
    description,
    avisoOnly: true,
    measure: (run, scale) =>
      createThroughputMeasure({ ...DEFAULT_GROUP, endpointFields: getFields(run.receiver) }, DELIVERY_COUNT)(
        run,
        scale,
      ),
  };
}

/** The cost of each optional endpoint field. */
export const FEATURE_SCENARIOS: Record<string, Scenario> = {
  plain: createScenario('No optional field, as the reference for those that follow', () => ({})),
  'plain-beside': {
    description: 'The same, after other endpoints in the process have used the optional fields',
    avisoOnly: true,
    async measure(run, scale) {
      const endpointFields = {
        ...LIMITS,
        ...ORDERED,
        ...FILTER,
        ...HEADERS,
        ...ED25519,
        ...getOauthFields(run.receiver),
      };
      await run.addWarmGroup({ ...DEFAULT_GROUP, endpointFields }, (DELIVERY_COUNT * scale) / 8);
      return createThroughputMeasure(DEFAULT_GROUP, DELIVERY_COUNT)(run, scale);
    },
  },
  limits: createScenario('maxConcurrency of 8, and a rateLimit that is never reached', () => LIMITS),
  ordered: createScenario('Ordered endpoints', () => ORDERED),
  filter: createScenario('A filter on data', () => FILTER),
  headers: createScenario('Two extra headers', () => HEADERS),
  ed25519: createScenario('Ed25519 signatures', () => ED25519),
  oauth: createScenario('OAuth 2 client credentials', getOauthFields),
  'client-tls': {
    ...createScenario('A client certificate and a private CA', ({ tls }) => ({
      tls: { cert: tls!.cert, key: tls!.key, ca: tls!.cert },
    })),
    https: true,
  },
  proxy: {
    ...createScenario('Through an egress proxy on the same cores', () => ({})),
    aviso: (receiver) => ({ settings: { AVISO_EGRESS_PROXY: receiver.origin } }),
  },
};
