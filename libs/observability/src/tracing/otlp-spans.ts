import {
  type Attributes,
  type Context,
  context,
  diag,
  type DiagLogger,
  DiagLogLevel,
  logs,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import { defaultResource, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { ParentBasedSampler, TraceIdRatioBasedSampler } from '@opentelemetry/sdk-trace';
import { withTimeout } from '#lib/common';
import type { Settings } from '#lib/config';
import type { Log } from '../log.ts';

/** Maximum time for which an unavailable collector can delay a graceful stop. */
const SHUTDOWN_TIMEOUT_MS = 3000;

/** A completed outgoing request. */
export interface CompletedRequest {
  name: string;
  /** A valid W3C header, or null to begin a trace. */
  traceparent: string | null;
  startedAt: number;
  durationMs: number;
  failed: boolean;
  /** Called only if the span is sampled. */
  attributes: () => Attributes;
}

function getParentContext(traceparent: string | null): Context {
  if (traceparent === null) return ROOT_CONTEXT;
  const [, traceId = '', spanId = '', flags = ''] = traceparent.split('-');
  const traceFlags = parseInt(flags, 16);
  return trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags, isRemote: true });
}

/** The SDK reports failed exports and invalid variables only to its global diagnostic logger. */
function createDiagLogger(log: Log): DiagLogger {
  const warn = (detail: string) => log.warn('OpenTelemetry SDK reported a problem', { detail });
  const ignore = () => {};
  return { error: warn, warn, info: ignore, debug: ignore, verbose: ignore };
}

/** Exports spans through the OpenTelemetry SDK, which reads the standard `OTEL_*` variables itself. */
export class OtlpSpans {
  private readonly sdk: NodeSDK;
  private readonly tracer: Tracer;

  constructor(settings: Pick<Settings, 'OTEL_TRACES_SAMPLER' | 'OTEL_TRACES_SAMPLER_ARG'>, log: Log) {
    diag.setLogger(createDiagLogger(log), { logLevel: DiagLogLevel.WARN, suppressOverrideMessage: true });
    const root = new TraceIdRatioBasedSampler(settings.OTEL_TRACES_SAMPLER_ARG);
    this.sdk = new NodeSDK({
      resource: defaultResource().merge(resourceFromAttributes({ 'service.name': 'aviso' })),
      // The default detectors would export the command line.
      resourceDetectors: [envDetector],
      // The SDK's default sampler ignores OTEL_TRACES_SAMPLER_ARG.
      ...(settings.OTEL_TRACES_SAMPLER ? {} : { sampler: new ParentBasedSampler({ root }) }),
      // Requests carry no trace header, and metrics and logs are not exported over OTLP.
      textMapPropagator: null,
      metricReaders: [],
      logRecordProcessors: [],
    });
    this.sdk.start();
    this.tracer = trace.getTracer('aviso');
  }

  add({ name, traceparent, startedAt, durationMs, failed, attributes }: CompletedRequest): void {
    const options = { kind: SpanKind.CLIENT, startTime: new Date(startedAt) };
    const span = this.tracer.startSpan(name, options, getParentContext(traceparent));
    if (!span.isRecording()) return;
    span.setAttributes(attributes());
    if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(startedAt + durationMs));
  }

  /** Exports the buffered spans. A failed export does not fail the shutdown. */
  async close(): Promise<void> {
    const shutdown = this.sdk.shutdown().catch((error: unknown) => diag.error(String(error)));
    await withTimeout(SHUTDOWN_TIMEOUT_MS, shutdown);
    // The API accepts a provider only while none is registered.
    trace.disable();
    context.disable();
    logs.disable();
  }
}
