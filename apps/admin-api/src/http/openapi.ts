import { STATUS_CODES } from 'node:http';
import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';
import { ownerId } from './fields.ts';
import { problemSchema } from './problem.ts';

type Operation = NonNullable<OpenAPIObject['paths'][string]['get']>;
type Schemas = NonNullable<NonNullable<OpenAPIObject['components']>['schemas']>;

const COMMON_ERROR_STATUSES = ['400', '401', '403', '404', '413', '422', '500', '503'];

const PATH_PARAMETERS: Record<string, z.ZodType> = {
  contract: z.string().meta({ description: "The contract's name.", examples: ['standard'] }),
  tenant: ownerId.meta({ description: "The tenant's id, as it appears in events.", examples: ['88'] }),
  app: ownerId.meta({ description: "The app's id, which the operator chooses.", examples: ['crm-sync'] }),
  id: z.string().min(1),
};

/** Inside a wrapper, a schema that has an id becomes a component even when it is the root. */
function convertSchema(schema: unknown): { schema: Schemas[string]; components: Schemas } {
  const { properties, $defs } = z.toJSONSchema(z.object({ root: schema as z.ZodType }), { io: 'input' });
  return { schema: properties!.root as Schemas[string], components: ($defs ?? {}) as Schemas };
}

/** Adds the path parameters and error responses, and marks a body as required if one of its fields is. */
function completeOperation(path: string, operation: Operation, schemas: Schemas): void {
  operation.parameters = [
    ...[...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
      name: name!,
      in: 'path' as const,
      required: true,
      schema: convertSchema(PATH_PARAMETERS[name!]).schema,
    })),
    ...(operation.parameters ?? []).filter((parameter) => 'in' in parameter && parameter.in !== 'path'),
  ];

  const problem = { schema: { $ref: '#/components/schemas/Problem' } };
  for (const status of [...Object.keys(operation.responses), ...COMMON_ERROR_STATUSES]) {
    if (Number(status) < 400) continue;
    const content = { 'application/problem+json': problem };
    operation.responses[status] = { description: STATUS_CODES[status]!, content };
  }

  const body = operation.requestBody;
  if (!body || '$ref' in body) return;
  const reference = body.content['application/json']?.schema;
  const component = reference && '$ref' in reference ? schemas[reference.$ref.split('/').at(-1)!] : undefined;
  if (component && 'properties' in component) body.required = Boolean(component.required?.length);
}

export function createOpenApiDocument(app: INestApplication): OpenAPIObject {
  const base = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Aviso')
    .setVersion('1')
    .setDescription(
      'Publish events, and manage the tenants, apps and endpoints that receive them as webhooks.',
    )
    .addSecurity('bearer', {
      type: 'http',
      scheme: 'bearer',
      description: 'The admin key, the publish key or a portal token.',
    })
    .addSecurity('appCredentials', {
      type: 'http',
      scheme: 'basic',
      description: "An app's client id and secret.",
    })
    .build();
  const document = SwaggerModule.createDocument(app, base, {
    operationIdFactory: (_, method) => method,
    standardSchemaConverter: convertSchema,
  });
  const schemas = Object.assign(document.components!.schemas!, convertSchema(problemSchema).components);
  for (const [path, operations] of Object.entries(document.paths)) {
    for (const operation of Object.values(operations) as Operation[])
      completeOperation(path, operation, schemas);
  }
  return document;
}

/** Serves the document and a page to browse it. It is built on first use, to keep startup fast. */
export function serveOpenApi(app: INestApplication, publicUrl: string | undefined): void {
  // Without `servers`, the page sends its requests to the root of its origin.
  const hasPath = publicUrl !== undefined && new URL(publicUrl).pathname !== '/';
  const createDocument = () => ({
    ...createOpenApiDocument(app),
    ...(hasPath && { servers: [{ url: publicUrl }] }),
  });
  SwaggerModule.setup('docs', app, createDocument, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Aviso API',
    swaggerOptions: { validatorUrl: null },
  });
}
