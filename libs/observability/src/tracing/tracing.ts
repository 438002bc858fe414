import type { Settings } from '#lib/config';
import type { Log } from '../log.ts';
import type { OtlpSpans } from './otlp-spans.ts';

/** Holds the span exporter if a collector is configured. Otherwise the SDK is never loaded. */
export class Tracing {
  private constructor(readonly spans?: OtlpSpans) {}

  static async open(settings: Settings, log: Log): Promise<Tracing> {
    if (!settings.OTEL_EXPORTER_OTLP_ENDPOINT && !settings.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT)
      return new Tracing();
    const { OtlpSpans } = await import('./otlp-spans.ts');
    return new Tracing(new OtlpSpans(settings, log));
  }

  async close(): Promise<void> {
    await this.spans?.close();
  }
}
