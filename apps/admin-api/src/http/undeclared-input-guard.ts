import type { CanActivate, ExecutionContext } from '@nestjs/common';
import { ROUTE_ARGS_METADATA } from '@nestjs/common/constants.js';
import { RouteParamtypes } from '@nestjs/common/enums/route-paramtypes.enum.js';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { validate, validateQuery } from './validation.ts';

const NO_FIELDS = z.strictObject({});

function hasParameter(context: ExecutionContext, type: RouteParamtypes): boolean {
  const parameters: object | undefined = Reflect.getMetadata(
    ROUTE_ARGS_METADATA,
    context.getClass(),
    context.getHandler().name,
  );
  return Object.keys(parameters ?? {}).some((key) => key.startsWith(`${type}:`));
}

/**
 * Rejects the body fields or query parameters of an action whose handler declares none. A caller that sends
 * one means to narrow the action, so ignoring it would do more than was requested.
 */
export class UndeclaredInputGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { method, url, body, query, routeOptions } = context.getArgByIndex<FastifyRequest>(0);
    if (method === 'GET' || method === 'HEAD') return true;
    if (url.includes('?') && !hasParameter(context, RouteParamtypes.QUERY)) validateQuery(NO_FIELDS, query);
    if (!routeOptions.config.rawBody && !hasParameter(context, RouteParamtypes.BODY))
      validate(NO_FIELDS, body ?? {});
    return true;
  }
}
