import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { SigningSecret } from '#lib/signing';

/** An endpoint's secrets, which are stored encrypted. */
export interface EndpointSecrets {
  /** Newest first. */
  signing: SigningSecret[];
  basic?: { username: string; password: string };
  headers?: Record<string, string>;
  auth?: {
    type: 'oauth2';
    tokenUrl: string;
    clientId: string;
    clientSecret: string;
    scope?: string;
    audience?: string;
  };
  tls?: { cert?: string; key?: string; ca?: string };
}

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function deriveKey(key: string, purpose: string, bytes: number): Buffer {
  return Buffer.from(hkdfSync('sha256', key, 'aviso', purpose, bytes));
}

/** Encrypts with the first key and decrypts with any. A ciphertext is `<key id>.<base64>`, bound to its endpoint id. */
export class Keyring {
  readonly newestKeyId: string;
  private readonly keys: Map<string, Buffer>;

  constructor(keys: string[]) {
    this.keys = new Map(
      keys.map((key) => [deriveKey(key, 'id', 6).toString('hex'), deriveKey(key, 'seal', 32)]),
    );
    this.newestKeyId = this.keys.keys().next().value!;
  }

  get keyIds(): string[] {
    return [...this.keys.keys()];
  }

  encrypt(endpointId: string, secrets: EndpointSecrets): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.keys.get(this.newestKeyId)!, nonce).setAAD(
      Buffer.from(endpointId),
    );
    const parts = [nonce, cipher.update(JSON.stringify(secrets)), cipher.final(), cipher.getAuthTag()];
    return `${this.newestKeyId}.${Buffer.concat(parts).toString('base64')}`;
  }

  decrypt(endpointId: string, ciphertext: string): EndpointSecrets {
    const [keyId = '', encoded = ''] = ciphertext.split('.');
    const key = this.keys.get(keyId);
    if (!key)
      throw new Error(`AVISO_ENCRYPTION_KEY lacks the key that encrypted the secrets of ${endpointId}`);
    const bytes = Buffer.from(encoded, 'base64');
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES))
      .setAAD(Buffer.from(endpointId))
      .setAuthTag(bytes.subarray(-TAG_BYTES));
    const plaintext = Buffer.concat([
      decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)),
      decipher.final(),
    ]);
    return JSON.parse(plaintext.toString()) as EndpointSecrets;
  }
}
