import type { INestApplication, Type } from '@nestjs/common';
import type { AbstractHttpAdapter } from '@nestjs/core';
import type { Metrics } from '#lib/observability';

export interface HttpDefinition {
  createAdapter(metrics: Metrics): AbstractHttpAdapter;
  /** Registers what must precede the routes. Called before the lifecycle hooks. */
  configure(app: INestApplication): void;
}

/** What each service's index.ts exports as `service`. */
export interface ServiceDefinition {
  module: Type;
  /** Set by the service that listens on AVISO_PORT. */
  http?: HttpDefinition;
}
