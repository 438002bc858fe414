import type { ServiceDefinition } from '#lib/bootstrap';
import { IngestModule } from './ingest.module.ts';

export const service: ServiceDefinition = { module: IngestModule };
