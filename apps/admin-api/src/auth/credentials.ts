import { createHmac, hash, randomBytes, timingSafeEqual } from 'node:crypto';

export const PORTAL_TOKEN_PREFIX = 'avp_';

export function generateToken(prefix: string, byteCount: number): string {
  return prefix + randomBytes(byteCount).toString('hex');
}

/** Keys and tokens are looked up by their hash, so a lookup's duration reveals nothing about them. */
export function hashToken(token: string): string {
  return hash('sha256', token, 'base64');
}

/** Salted, since an imported secret may be shorter than a generated one. */
export function hashClientSecret(secret: string, salt = generateToken('', 16)): string {
  return `${salt}.${createHmac('sha256', salt).update(secret).digest('hex')}`;
}

export function verifyClientSecret(secret: string, stored: string): boolean {
  const actual = Buffer.from(hashClientSecret(secret, stored.split('.')[0]));
  return actual.length === stored.length && timingSafeEqual(actual, Buffer.from(stored));
}
