import { resolveDigestPrefix, type SignatureSpec, type Signer, supportsEd25519 } from '#lib/signing';
import { ContractKeyError } from './contract-error.ts';
import type { ContractFile } from './contract-file.ts';
import { IdFormat } from './ids.ts';
import {
  createRenderer,
  type Placeholders,
  formatPlaceholder,
  getSolePlaceholder,
  validateTemplate,
  compileTemplateParts,
} from './template.ts';

export interface AttemptRequest {
  eventUuid: string;
  type: string;
  tenant: string;
  /** Called only if a header contains the delivery's id. */
  getDeliveryHex: () => string;
  body: Buffer;
  now: number;
}

interface HeaderValues {
  attempt: AttemptRequest;
  eventId: string;
  timestamp: string;
}

/** The HTTP client sets these, so neither a contract nor an endpoint may. */
export const TRANSPORT_HEADERS: ReadonlySet<string> = new Set([
  'connection',
  'content-encoding',
  'content-length',
  'expect',
  'host',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

function validateSignatureTemplate(
  key: string,
  template: string,
  requiredName: string,
  optionalNames: string[],
): string[] {
  const { names } = validateTemplate(key, template, [requiredName, ...optionalNames]);
  if (!names.includes(requiredName))
    throw new ContractKeyError(key, `must contain ${formatPlaceholder(requiredName)}`);
  if (new Set(names).size < names.length)
    throw new ContractKeyError(key, 'must not contain a placeholder twice');
  return names;
}

/** Returns the file's `signature`, with the names of the headers that contain the signed values. */
export function createSignatureSpec({ signature, headers, endpoints }: ContractFile): SignatureSpec {
  const signedNames = validateSignatureTemplate('signature.content', signature.content, 'body', [
    'eventId',
    'timestamp',
  ]);
  const valueNames = validateSignatureTemplate('signature.value', signature.value, 'signatures', [
    'timestamp',
  ]);
  const spec = { ...signature, ed25519DigestPrefix: resolveDigestPrefix(signature) };
  if (
    [spec.prefix, spec.ed25519Prefix, spec.ed25519DigestPrefix].some((prefix) =>
      prefix?.includes(signature.separator),
    )
  ) {
    throw new ContractKeyError('signature.separator', "must not occur in a signature's prefix");
  }
  if (spec.ed25519DigestPrefix !== null && spec.ed25519DigestPrefix === spec.ed25519Prefix) {
    throw new ContractKeyError('signature.ed25519DigestPrefix', 'must differ from signature.ed25519Prefix');
  }
  if (endpoints.features.includes('signing') && !supportsEd25519(spec)) {
    throw new ContractKeyError(
      'endpoints.features',
      'signing requires signature.ed25519Prefix or signature.ed25519DigestPrefix',
    );
  }

  const findHeaderName = (name: string): string | null => {
    if (!signedNames.includes(name) || valueNames.includes(name)) return null;
    const header = headers.find(([, value]) => getSolePlaceholder(value) === name);
    if (header) return header[0];
    throw new ContractKeyError(
      'signature.content',
      `${formatPlaceholder(name)} is signed, so a header must contain it`,
    );
  };
  return { ...spec, idHeader: findHeaderName('eventId'), timestampHeader: findHeaderName('timestamp') };
}

/** A contract's `headers`, compiled. */
export class RequestHeaders {
  /** In lower case, including Content-Type and the signature header. */
  readonly names = new Set<string>();
  readonly #headers: { name: string; render: (values: HeaderValues) => string }[];
  readonly #signatureHeader: string;
  readonly #eventIds: IdFormat;

  constructor({ headers, signature, ids }: ContractFile) {
    this.#signatureHeader = signature.header;
    this.#eventIds = new IdFormat(ids.event);
    const deliveryIds = new IdFormat(ids.delivery);
    const placeholders: Placeholders<HeaderValues> = {
      eventId: ({ eventId }) => eventId,
      deliveryId: ({ attempt }) => deliveryIds.fromHex(attempt.getDeliveryHex()),
      type: ({ attempt }) => attempt.type,
      // A tenant id is any text, and a header is ASCII.
      tenant: ({ attempt }) => encodeURI(attempt.tenant),
      timestamp: ({ timestamp }) => timestamp,
    };

    const hasContentType = headers.some(([name]) => name.toLowerCase() === 'content-type');
    const templates = hasContentType ? headers : [['Content-Type', 'application/json'] as const, ...headers];
    this.#headers = templates.map(([name, template]) => {
      this.#reserveName(`headers.${name}`, name);
      return {
        name,
        render: createRenderer(compileTemplateParts(`headers.${name}`, template, placeholders)),
      };
    });
    this.#reserveName('signature.header', signature.header);
  }

  /** Returns alternating header names and values. */
  build(attempt: AttemptRequest, signer: Signer): string[] {
    const eventId = this.#eventIds.fromUuid(attempt.eventUuid);
    const timestamp = String(Math.floor(attempt.now / 1000));
    const values = { attempt, eventId, timestamp };
    const list: string[] = [];
    for (const { name, render } of this.#headers) list.push(name, render(values));
    list.push(this.#signatureHeader, signer(eventId, timestamp, attempt.body, attempt.now));
    return list;
  }

  #reserveName(key: string, header: string): void {
    const name = header.toLowerCase();
    if (TRANSPORT_HEADERS.has(name)) throw new ContractKeyError(key, 'the HTTP client sets this header');
    if (this.names.has(name))
      throw new ContractKeyError(key, 'this header is already set (names are case-insensitive)');
    this.names.add(name);
  }
}
