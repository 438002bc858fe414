import 'reflect-metadata';
import {
  type DynamicModule,
  type INestApplication,
  type INestApplicationContext,
  Module,
  type NestApplicationOptions,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { AsyncMicroserviceOptions } from '@nestjs/microservices';
import { Clock } from '#lib/common';
import { ConfigModule, type Settings } from '#lib/config';
import { BatchTransport } from '#lib/kafka';
import { createListenError, Log, Metrics, ObservabilityModule, Readiness } from '#lib/observability';
import { createNestLogger } from './nest-logger.ts';
import type { HttpDefinition, ServiceDefinition } from './service-definition.ts';

export interface RunningServices {
  /** The API's address, if admin-api is among the services. */
  url: string | undefined;
  log: Log;
  get<Provider>(type: Type<Provider>): Provider;
  /** Stops accepting work, waits for the work in progress, and closes the connections. */
  stop(): Promise<void>;
}

export interface ProcessOverrides {
  clock?: Clock;
  log?: Log;
}

/** A created application. `listen` runs its lifecycle hooks, and returns its URL if it has one. */
interface Application {
  context: INestApplicationContext;
  listen(): Promise<string | undefined>;
}

@Module({})
class ProcessModule {}

async function createWorkerApplication(
  root: DynamicModule,
  options: NestApplicationOptions,
): Promise<Application> {
  const context = await NestFactory.createMicroservice<AsyncMicroserviceOptions>(root, {
    ...options,
    inject: [BatchTransport],
    useFactory: (strategy: BatchTransport) => ({ strategy }),
  });
  return { context, listen: () => context.listen().then(() => undefined) };
}

function configureHttpApplication(
  app: INestApplication,
  http: HttpDefinition,
  settings: Settings,
): Application {
  const { AVISO_HOST: host, AVISO_PORT: port } = settings;
  http.configure(app);
  app.connectMicroservice({ strategy: app.get(BatchTransport) });
  const listen = async () => {
    await app.init();
    await app.listen(port, host).catch((error: unknown) => {
      throw createListenError(error, host, port, 'AVISO_PORT');
    });
    await app.startAllMicroservices();
    return app.getUrl();
  };
  return { context: app, listen };
}

/**
 * Starts `services` as one Nest application, so that they share the library modules that they import.
 * If the start fails, the shutdown hooks close whatever was opened.
 */
export async function startServices(
  settings: Settings,
  services: ServiceDefinition[],
  { clock = new Clock(), log = Log.create(settings.AVISO_LOG_LEVEL) }: ProcessOverrides = {},
): Promise<RunningServices> {
  const metrics = new Metrics();
  const globalModules = [ConfigModule.forRoot(settings, clock), ObservabilityModule.forRoot(log, metrics)];
  const root = {
    module: ProcessModule,
    imports: [...globalModules, ...services.map(({ module }) => module)],
  };
  const options = { logger: createNestLogger(log), abortOnError: false, bodyParser: false };
  const http = services.find((service) => service.http)?.http;
  const application = http
    ? configureHttpApplication(
        await NestFactory.create(root, http.createAdapter(metrics), options),
        http,
        settings,
      )
    : await createWorkerApplication(root, options);
  const { context } = application;

  let isRunning = false;
  context.get(Readiness).require('services', () => isRunning);
  const url = await application.listen().catch(async (error: unknown) => {
    await context.close();
    throw error;
  });
  isRunning = true;

  let stopped: Promise<void> | undefined;
  const stop = () => {
    isRunning = false;
    return (stopped ??= context.close());
  };
  return { url, log, get: (type) => context.get(type), stop };
}
