import { Injectable } from '@nestjs/common';
import type { QueuedDelivery, DeliveryUpdate } from '#lib/database';
import { DeliveryIds } from '#lib/encryption';
import { Tracing } from '#lib/observability';
import type { EndpointConfig } from '../queue/endpoint-config.ts';

/** Records a span for each attempt in its event's trace. A span contains no URL, header or body. */
@Injectable()
export class AttemptTracer {
  constructor(
    private readonly tracing: Tracing,
    private readonly deliveryIds: DeliveryIds,
  ) {}

  recordAttempt({ contract, id }: EndpointConfig, row: QueuedDelivery, result: DeliveryUpdate): void {
    const { spans } = this.tracing;
    if (!spans) return;
    const { startedAt, durationMs, status, error } = result.attempt!;
    const failed = result.status !== 'delivered';
    spans.add({
      name: `deliver ${contract.name}`,
      traceparent: row.traceparent,
      startedAt,
      durationMs,
      failed,
      attributes: () => ({
        'http.request.method': 'POST',
        'http.response.status_code': status ?? undefined,
        'error.type': failed ? (error?.code ?? String(status)) : undefined,
        'aviso.contract': contract.name,
        'aviso.tenant': row.tenant,
        'aviso.endpoint.id': id,
        'aviso.event.id': contract.formatEventId(row.eventId),
        'aviso.event.type': row.type,
        'aviso.delivery.id': contract.formatDeliveryId(
          this.deliveryIds.encode({ endpoint: result.endpoint, seq: row.seq }),
        ),
        'aviso.attempt': row.attemptCount + 1,
        'aviso.outcome': result.status ?? 'retry',
      }),
    });
  }
}
