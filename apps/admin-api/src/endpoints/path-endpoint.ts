import { createParamDecorator, Injectable, type PipeTransform } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { EndpointQueriesService, type AuthorizedEndpoint } from './endpoint-queries.service.ts';

type EndpointRequest = FastifyRequest<{ Params: { id: string } }>;

@Injectable()
class AuthorizeEndpointPipe implements PipeTransform<EndpointRequest, Promise<AuthorizedEndpoint>> {
  constructor(private readonly endpointQueries: EndpointQueriesService) {}

  transform({ caller, params }: EndpointRequest): Promise<AuthorizedEndpoint> {
    return this.endpointQueries.getById(caller, params.id);
  }
}

const RequestParameter = createParamDecorator((_, context) => context.getArgByIndex(0));

export const ENDPOINT_PATH = 'v1/endpoints/:id';

/** Injects the endpoint in the path. Responds with a 404 if it belongs to another owner. */
export const PathEndpoint = () => RequestParameter(AuthorizeEndpointPipe);
