import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Metrics } from '#lib/observability';
import { sendProblem } from './problem-filter.ts';
import { Problem } from './problem.ts';
import { UploadLimiter } from './upload-limiter.ts';
import { parseJson } from './validation.ts';

/** Large enough for an endpoint's three PEM texts. */
export const MAX_BODY_BYTES = 256 * 1024;
/** Exceeds the longest percent-encoded id, so that an overlong id gets a validation error that names it. */
const MAX_PARAMETER_LENGTH = 8192;
const DURATION_BUCKETS = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 15];

function parseBody(
  request: FastifyRequest,
  body: Buffer,
  done: (error: Error | null, body?: unknown) => void,
) {
  if (request.routeOptions.config.rawBody) return done(null, body);
  if (request.is404) return done(null);
  Promise.try(parseJson, body).then((parsed) => done(null, parsed), done);
}

function recordDurations(server: FastifyInstance, metrics: Metrics): void {
  const durations = metrics.histogram(
    'api_request_duration_seconds',
    'Time to respond to an API request, by route template.',
    DURATION_BUCKETS,
    ['method', 'route', 'status'],
  );
  server.addHook('onResponse', ({ method, routeOptions }, response, done) => {
    const labels = { method, route: routeOptions.url ?? 'unknown', status: response.statusCode };
    durations.observe(labels, response.elapsedTime / 1000);
    done();
  });
}

export function createAdapter(metrics: Metrics): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: 60_000,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    skipMiddie: true,
    multipart: false,
    frameworkErrors: (_error: Error, _request: FastifyRequest, response: FastifyReply) =>
      sendProblem(
        response,
        new Problem('bad_request', 'The path is too long, or is not percent-encoded UTF-8.'),
      ),
  });
  const server = adapter.getInstance<FastifyInstance>();
  // Every body is parsed as JSON regardless of Content-Type, since `curl -d` declares a form.
  server.removeAllContentTypeParsers();
  for (const type of ['application/json', '*'])
    server.addContentTypeParser(type, { parseAs: 'buffer' }, parseBody);
  server.addHook('onRoute', (route) => {
    route.bodyLimit = route.config?.rawBody?.limit;
  });
  new UploadLimiter().install(server, metrics);
  recordDurations(server, metrics);
  return adapter;
}
