import 'reflect-metadata';
import { KeyObject, type webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** PEM texts, as `node:tls`, PostgreSQL and Kafka accept them. The key is PKCS #8. */
export interface Certificate {
  cert: string;
  key: string;
}

export interface Validity {
  notBefore?: Date;
  notAfter?: Date;
}

export interface Authority {
  /** The certificate that a peer must trust. */
  ca: string;
  /** `names` are DNS names or IP addresses; by default, those of loopback. */
  server(names?: string[], validity?: Validity): Promise<Certificate>;
  client(commonName?: string, validity?: Validity): Promise<Certificate>;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

/** Creates a certificate authority that nothing trusts yet. */
export async function createAuthority(name = 'Aviso test CA'): Promise<Authority> {
  const authorityKeys = await generateKeyPair();
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    name: `CN=${name}`,
    keys: authorityKeys,
    signingAlgorithm: ALGORITHM,
    ...getDefaultValidity(),
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
      await x509.SubjectKeyIdentifierExtension.create(authorityKeys.publicKey),
    ],
  });

  async function issueCertificate(commonName: string, extensions: x509.Extension[], validity?: Validity) {
    const keys = await generateKeyPair();
    const certificate = await x509.X509CertificateGenerator.create({
      subject: `CN=${commonName}`,
      issuer: root.subject,
      publicKey: keys.publicKey,
      signingKey: authorityKeys.privateKey,
      signingAlgorithm: ALGORITHM,
      ...getDefaultValidity(),
      ...validity,
      extensions: [...extensions, await x509.AuthorityKeyIdentifierExtension.create(authorityKeys.publicKey)],
    });
    const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
    return { cert: toPem(certificate), key };
  }

  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  return {
    ca: toPem(root),
    server: (names = ['localhost', '127.0.0.1', '::1'], validity) =>
      issueCertificate(
        'server',
        [
          // A Kafka broker also presents its certificate as a client, to itself.
          new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth]),
          new x509.SubjectAlternativeNameExtension(
            names.map((value) => ({ type: isIP(value) ? 'ip' : 'dns', value })),
          ),
        ],
        validity,
      ),
    client: (commonName = 'client', validity) =>
      issueCertificate(commonName, [new x509.ExtendedKeyUsageExtension([clientAuth])], validity),
  };
}

function generateKeyPair(): Promise<webcrypto.CryptoKeyPair> {
  return crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);
}

function getDefaultValidity(): Required<Validity> {
  return { notBefore: new Date(Date.now() - DAY_MS), notAfter: new Date(Date.now() + 365 * DAY_MS) };
}

function toPem(certificate: x509.X509Certificate): string {
  return `${certificate.toString('pem')}\n`;
}
