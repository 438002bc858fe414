import { createPrivateKey, hash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP, type Socket } from 'node:net';
import { connect, createSecureContext, type SecureContext, type TLSSocket } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { classifyError, EgressError, TargetError } from './errors.ts';

/** In PEM format: a client certificate with its key, and CA certificates to trust in addition to the public ones. */
export interface TlsOptions {
  cert?: string | undefined;
  key?: string | undefined;
  ca?: string | undefined;
}

/** Equal options have the same `id`. Different identities share no connection, context or session. */
export interface TlsIdentity {
  id: string;
  options: TlsOptions;
}

const MAX_PEM_BYTES = 64 * 1024;
/** The message of a host name mismatch lists every name in the certificate, so it is truncated. */
const MAX_REASON_LENGTH = 300;
const PEM_CERTIFICATE_PATTERN = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

export const DEFAULT_TLS_IDENTITY: TlsIdentity = { id: '', options: {} };

export function createTlsIdentity({ cert, key, ca }: TlsOptions): TlsIdentity {
  if (!cert && !key && !ca) return DEFAULT_TLS_IDENTITY;
  return { id: hash('sha256', JSON.stringify([cert, key, ca]), 'base64'), options: { cert, key, ca } };
}

/** Throws a TargetError if `options` does not yield a valid TLS context. */
export function checkTls(options: TlsOptions): void {
  buildSecureContext(options);
}

function buildSecureContext({ cert, key, ca }: TlsOptions): SecureContext {
  if (!cert !== !key) throw new TargetError('invalid_tls', 'tls.cert and tls.key must be set together');
  const chain = cert ? parsePemField('cert', cert, parseCertificates) : [];
  const privateKey = key ? parsePemField('key', key, createPrivateKey) : undefined;
  const caCertificates = ca ? parsePemField('ca', ca, parseCertificates) : [];
  if (privateKey && !chain[0]?.checkPrivateKey(privateKey)) {
    throw new TargetError('invalid_tls', 'tls.key is not the key of the first certificate in tls.cert');
  }
  try {
    const secureContext = createSecureContext({
      cert: privateKey && chain.join(''),
      key: privateKey?.export({ type: 'pkcs8', format: 'pem' }),
      allowPartialTrustChain: caCertificates.length > 0,
    });
    // The `ca` option would replace the public CAs, which an OAuth server may still need.
    for (const caCertificate of caCertificates) secureContext.context.addCACert(caCertificate.toString());
    return secureContext;
  } catch (error) {
    throw new TargetError('invalid_tls', `tls.cert is invalid: ${classifyError(error).message}`);
  }
}

function parsePemField<T>(field: keyof TlsOptions, text: string, parse: (pem: string) => T): T {
  if (Buffer.byteLength(text) > MAX_PEM_BYTES) {
    throw new TargetError('invalid_tls', `tls.${field} is larger than ${MAX_PEM_BYTES} bytes`);
  }
  try {
    // Pasted text is often indented, which OpenSSL rejects.
    return parse(text.replace(/\s+/g, (space) => (/[\r\n]/.test(space) ? '\n' : space)).trim());
  } catch {
    const expected = field === 'key' ? 'a private key with no passphrase' : 'one or more certificates';
    throw new TargetError('invalid_tls', `tls.${field} must be ${expected}, in PEM format`);
  }
}

function parseCertificates(pem: string): X509Certificate[] {
  return (pem.match(PEM_CERTIFICATE_PATTERN) ?? [pem]).map((block) => new X509Certificate(block));
}

/** Starts TLS on connected sockets. Caches contexts and sessions, which cost far more to create than a request. */
export class TlsConnector {
  private readonly contexts = new LRUCache<string, SecureContext>({ max: 1000 });
  private readonly sessions = new LRUCache<string, Buffer>({ max: 5000 });

  async startTls(
    socket: Socket,
    { host, port, tls }: { host: string; port: number; tls: TlsIdentity },
    signal: AbortSignal,
  ): Promise<TLSSocket> {
    // A resumed session skips the certificate checks, so sessions are keyed by peer and identity.
    const sessionKey = `${host} ${port} ${tls.id}`;
    const tlsSocket = connect({
      socket,
      host,
      servername: isIP(host) ? undefined : host,
      secureContext: this.getContext(tls),
      session: this.sessions.get(sessionKey),
      ALPNProtocols: ['http/1.1'],
      rejectUnauthorized: true,
    });
    tlsSocket.on('session', (session) => this.sessions.set(sessionKey, session));
    tlsSocket.on('error', () => {});
    try {
      await once(tlsSocket, 'secureConnect', { signal });
      return tlsSocket;
    } catch (error) {
      tlsSocket.destroy();
      this.sessions.delete(sessionKey);
      if (!tlsSocket.authorizationError) throw error;
      // The text after a semicolon suggests Node.js options, which don't apply to the endpoint's owner.
      const [reason] = (error as Error).message.slice(0, MAX_REASON_LENGTH).split(';');
      throw new EgressError('bad_certificate', `Certificate verification failed: ${reason}`);
    }
  }

  private getContext({ id, options }: TlsIdentity): SecureContext {
    const context = this.contexts.get(id) ?? buildSecureContext(options);
    this.contexts.set(id, context);
    return context;
  }
}
