import { expect } from '@jest/globals';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { type ApiResponse, Api, type Credential } from '../support/api.ts';
import { ADMIN_KEY, type Stack } from '../support/stack.ts';

export const STANDARD = '/v1/contracts/standard';
export const BDCAI = '/v1/contracts/bdcai';
export const BOTZETTA = '/v1/contracts/botzetta';

export interface Route {
  id: string;
  method: string;
  path: string;
  // oxlint-disable-next-line typescript/no-explicit-any
  operation: any;
}

function expectDocumented(
  ajv: Ajv2020,
  responses: Route['operation'],
  { status, headers, text, body }: ApiResponse,
) {
  expect(Object.keys(responses)).toContain(String(status));
  const { content } = responses[status];
  if (!content) return expect(text).toBe('');
  const validate = ajv.getSchema(`api${content[headers.get('content-type')!.split(';')[0]!].schema.$ref}`)!;
  expect(validate(body) ? [] : validate.errors).toEqual([]);
}

/** Fails the test on a status, media type or field that the OpenAPI document doesn't have. */
export class DocumentedApi extends Api {
  private constructor(
    url: string,
    credential: Credential,
    readonly routes: Route[],
    private readonly ajv: Ajv2020,
  ) {
    super(url, credential);
  }

  static async create({ api }: Stack): Promise<DocumentedApi> {
    const { paths, components } = JSON.parse((await api.get('/openapi.json')).text, (_, node) =>
      node?.type === 'object' && node.properties ? { additionalProperties: false, ...node } : node,
    );
    const routes = Object.entries<Record<string, { operationId: string }>>(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        id: operation.operationId,
        method: method.toUpperCase(),
        path,
        operation,
      })),
    );
    const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema({ components }, 'api');
    return new DocumentedApi(api.url, ADMIN_KEY, routes, ajv);
  }

  override as(credential: Credential): DocumentedApi {
    return new DocumentedApi(this.url, credential, this.routes, this.ajv);
  }

  override async request(...call: Parameters<Api['request']>) {
    const [method, path] = call;
    const response = await super.request(...call);
    const route = this.routes.find(
      (candidate) =>
        candidate.method === method &&
        new RegExp(`^${candidate.path.replace(/\{\w+\}/g, '[^/]*')}(\\?|$)`).test(path),
    );
    expectDocumented(this.ajv, route?.operation.responses ?? {}, response);
    return response;
  }

  /** Follows `next` to the end, and returns each page's items. */
  async listPages(path: string) {
    const pages = [];
    for (let before = ''; before !== null;) {
      const page = await this.requestOrThrow(
        'GET',
        `${path}${path.includes('?') ? '&' : '?'}before=${before}`,
      );
      pages.push(page.items);
      before = page.next;
    }
    return pages;
  }

  /** Returns a client with a new portal token of the tenant or app at `ownerPath`. */
  async createPortalClient(ownerPath: string, role = 'admin'): Promise<DocumentedApi> {
    return this.as((await this.requestOrThrow('POST', `${ownerPath}/portal-links`, { role })).token);
  }
}

/** Returns the `toMatchObject` argument for an error response. */
export function createProblemMatcher(status: number, code: string, field?: string) {
  return { status, body: { code, ...(field && { errors: [{ field }] }) } };
}
