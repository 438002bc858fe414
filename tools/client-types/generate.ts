// Writes the types of libs/client from the OpenAPI document, to the given file or else to standard output.
import { writeFileSync } from 'node:fs';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import openapiTypescript, { astToString } from 'openapi-typescript';
import { Clock } from '../../libs/common/dist/index.js';
import { ConfigModule, type Settings } from '../../libs/config/dist/index.js';
import { BUILT_IN_CONTRACTS } from '../../libs/contract/dist/index.js';
import { Log, Metrics, ObservabilityModule } from '../../libs/observability/dist/index.js';
import { AdminApiModule } from '../../apps/admin-api/dist/admin-api.module.js';
import { createOpenApiDocument } from '../../apps/admin-api/dist/http/openapi.js';

// A preview reads the modules' metadata without instantiating their providers.
const imports = [
  ConfigModule.forRoot({ AVISO_CONTRACTS: BUILT_IN_CONTRACTS } as Settings, new Clock()),
  ObservabilityModule.forRoot(Log.create('silent'), new Metrics()),
  AdminApiModule,
];
const options = { preview: true, logger: false, abortOnError: false } as const;
const app = await NestFactory.create({ module: class Preview {}, imports }, new FastifyAdapter(), options);
const document = JSON.stringify(createOpenApiDocument(app));
// A field with a default may be omitted from a request.
const types = astToString(await openapiTypescript(document, { defaultNonNullable: false }));
const text = `// Generated from the OpenAPI document by "npm run generate:client". Do not edit.\n\n${types}`;

const [file] = process.argv.slice(2);
if (file) writeFileSync(file, text);
else process.stdout.write(text);
