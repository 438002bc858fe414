import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { ServiceDefinition } from '#lib/bootstrap';
import { SETTINGS, type Settings } from '#lib/config';
import { Readiness } from '#lib/observability';
import { AdminApiModule } from './admin-api.module.ts';
import { AuthGuard } from './auth/auth-guard.ts';
import { serveOpenApi } from './http/openapi.ts';
import { ProblemFilter } from './http/problem-filter.ts';
import { createAdapter } from './http/server.ts';
import { UndeclaredInputGuard } from './http/undeclared-input-guard.ts';
import { ValidationPipe } from './http/validation.ts';
import { servePortal } from './portal-files/serve-portal.ts';

function configure(app: NestFastifyApplication): void {
  const settings = app.get<Settings>(SETTINGS);
  const server = app.getHttpAdapter().getInstance();
  app.get(AuthGuard).install(server);
  app.useGlobalGuards(new UndeclaredInputGuard());
  app.useGlobalPipes(new ValidationPipe()).useGlobalFilters(app.get(ProblemFilter));
  serveOpenApi(app, settings.AVISO_PUBLIC_URL);
  servePortal(server, settings.AVISO_PORTAL_ORIGINS);
  app.get(Readiness).require('admin-api', () => server.server.listening);
}

export const service: ServiceDefinition = { module: AdminApiModule, http: { createAdapter, configure } };
