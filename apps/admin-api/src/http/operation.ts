import { applyDecorators, HttpCode } from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBody, type ApiBodyOptions, ApiOperation, ApiResponse, ApiSecurity } from '@nestjs/swagger';
import type { z } from 'zod';
import { ACCESS, type Access } from '../auth/access.ts';

export const CONTRACT_PATH = 'v1/contracts/:contract';

export interface RouteOptions {
  access?: Access;
  /** Passes the body to the handler as a Buffer of up to `limit` bytes. `schema` is only for the OpenAPI document. */
  rawBody?: { limit: number; schema: z.ZodType } | undefined;
}

declare module 'fastify' {
  interface FastifyContextConfig extends RouteOptions {}
}

interface OperationOptions extends RouteOptions {
  summary: string;
  details?: string;
  access: Access;
  /** The success statuses. The first is the default. */
  status?: number | number[];
  response?: z.ZodType;
  /** Error statuses in addition to those that every route has. */
  errorStatuses?: readonly (408 | 409 | 429)[];
}

/** Declares a route's access level and responses, for both the server and the OpenAPI document. */
export function Operation(options: OperationOptions): MethodDecorator {
  const { summary, details, access, rawBody, status = 200, response, errorStatuses = [] } = options;
  const statuses = [status].flat();
  return applyDecorators(
    RouteConfig({ access, rawBody }),
    HttpCode(statuses[0]!),
    ApiOperation({
      summary,
      description: [details, ACCESS[access].description].filter(Boolean).join('\n\n'),
    }),
    ApiSecurity(access === 'app' ? 'appCredentials' : 'bearer'),
    ...(rawBody ? [ApiBody({ type: Object, standardSchema: rawBody.schema } as ApiBodyOptions)] : []),
    ...statuses.map((code) => ApiResponse({ status: code, description: summary, standardSchema: response })),
    ...errorStatuses.map((code) => ApiResponse({ status: code })),
  );
}
