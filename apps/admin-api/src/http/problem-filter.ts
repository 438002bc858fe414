import { STATUS_CODES } from 'node:http';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { classifyDatabaseError } from '#lib/database';
import { EventRejection } from '#lib/envelope';
import { Log } from '#lib/observability';
import { Problem } from './problem.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'];
const TRANSIENT_ERROR_DETAILS = {
  outage: 'The database is unavailable. Try again.',
  contention: 'The request timed out in the database. Try again.',
};

export function sendProblem(response: FastifyReply, { status, code, message, extras }: Problem): void {
  const title = STATUS_CODES[status];
  void response
    .code(status)
    .headers({ ...extras.headers, 'content-type': 'application/problem+json' })
    .send({ type: 'about:blank', title, status, code, detail: message, errors: extras.errors });
}

function createUnknownRouteProblem({ server, url }: FastifyRequest): Problem {
  const allow = METHODS.filter((method) => server.findRoute({ method, url })).join(', ');
  if (!allow) return Problem.notFound('route');
  return new Problem('method_not_allowed', `This route allows only ${allow}.`, { headers: { allow } });
}

function convertHttpException(error: HttpException, request: FastifyRequest): Problem {
  const status = error.getStatus();
  if (status === 404) return request.is404 ? createUnknownRouteProblem(request) : Problem.notFound('route');
  if (status !== 413) return new Problem('bad_request', error.message);
  return new Problem('request_too_large', `The body is larger than ${request.routeOptions.bodyLimit} bytes.`);
}

/** Converts every error to a problem details response. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    sendProblem(http.getResponse(), this.toProblem(error, http.getRequest()));
  }

  private toProblem(error: unknown, request: FastifyRequest): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof EventRejection) return new Problem(error.code, error.message);
    if (error instanceof HttpException && error.getStatus() < 500)
      return convertHttpException(error, request);

    const fields = { err: error, method: request.method, route: request.routeOptions.url };
    const kind = classifyDatabaseError(error);
    if (kind) {
      this.log.warn('Request failed with a transient database error', { ...fields, kind });
      return Problem.retryLater('unavailable', TRANSIENT_ERROR_DETAILS[kind], 1000);
    }
    this.log.error('Request failed with an unexpected error', fields);
    return new Problem('internal_error', "The request failed. The cause is in the server's log.");
  }
}
