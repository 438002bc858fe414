import { applyDecorators, type NestInterceptor, UseInterceptors } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { dryRunSchema } from './job-schemas.ts';

const dryRunStatus: NestInterceptor = {
  intercept(context, next) {
    const [request, response] =
      context.getArgs<[FastifyRequest<{ Body?: { dryRun?: unknown } }>, FastifyReply]>();
    if (request.body?.dryRun === true) void response.code(200);
    return next.handle();
  },
};

/** For a route that starts a job: with `dryRun: true`, it responds with a 200 and a count instead. */
export function SupportsDryRun(): MethodDecorator {
  return applyDecorators(
    UseInterceptors(dryRunStatus),
    ApiResponse({ status: 200, description: 'The count of a dry run', standardSchema: dryRunSchema }),
  );
}
