import { Injectable } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest, onRequestHookHandler } from 'fastify';
import { Contracts } from '#lib/contract';
import { ownerId, normalizeTenantField } from '../http/fields.ts';
import { Problem } from '../http/problem.ts';
import { validate } from '../http/validation.ts';
import { ACCESS, type Access, type Caller, getPathOwner, canAccess } from './access.ts';
import { Authenticator } from './authenticator.ts';

const API_PATH = /^\/(?:v1|plataforma)\//;

/**
 * Authenticates a request, and authorizes it for the route's access level and the contract and owner in its path.
 * It is an onRequest hook and not a Nest guard, so that an unauthorized request's body is never read.
 */
@Injectable()
export class AuthGuard {
  constructor(
    private readonly authenticator: Authenticator,
    private readonly contracts: Contracts,
  ) {}

  install(server: FastifyInstance): void {
    server.decorateRequest('caller');
    server.decorateRequest('contract');
    server.addHook('onRoute', (route) => {
      const access = route.config?.access;
      if (access) route.onRequest = this.createHook(access);
      else if (API_PATH.test(route.url)) throw new Error(`Route ${route.url} declares no access level`);
    });
  }

  private createHook(access: Access): onRequestHookHandler {
    return (request, response, done) => {
      void response.header('cache-control', 'no-store');
      const { authorization } = request.headers;
      const caller =
        access === 'app'
          ? this.authenticator.authenticateApp(authorization)
          : this.authenticator.authenticateBearer(authorization);
      if (caller instanceof Promise) {
        caller.then((resolved) => this.authorize(request, access, resolved)).then(() => done(), done);
      } else {
        this.authorize(request, access, caller);
        done();
      }
    };
  }

  private authorize(request: FastifyRequest, access: Access, caller: Caller): void {
    const { roles, description } = ACCESS[access];
    if (!(roles as string[]).includes(caller.role)) {
      throw new Problem('forbidden', `This credential is not authorized for this route. ${description}`);
    }
    request.caller = caller;

    const params = request.params as { contract?: string; tenant?: string; app?: string };
    if (params.contract === undefined) return;
    const contract = this.contracts.find(params.contract);
    if (!contract && access === 'erasure') {
      validate(ownerId, params.contract, 'contract');
      validate(ownerId, params.tenant, 'tenant');
      return;
    }
    if (!contract || (caller.owner && caller.owner.contract !== contract.name))
      throw Problem.notFound('contract');
    request.contract = contract;

    if (params.tenant === undefined && params.app === undefined) return;
    if (params.tenant !== undefined) params.tenant = normalizeTenantField(contract, 'tenant', params.tenant);
    if (params.app !== undefined) validate(ownerId, params.app, 'app');
    if (!canAccess(caller, getPathOwner(request))) throw Problem.notFound(params.app ? 'app' : 'tenant');
  }
}
