import { hash } from 'node:crypto';
import { parseTemplate } from './template.ts';

const insertHyphens = (hex: string) =>
  `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
const removeHyphens = (uuid: string) =>
  uuid.slice(0, 8) + uuid.slice(9, 13) + uuid.slice(14, 18) + uuid.slice(19, 23) + uuid.slice(24);

/**
 * Returns the version 8 UUID of an event's identity. Receivers deduplicate on it, so it must never change.
 * No field can contain a line break, so the hash input is unambiguous.
 */
export function deriveUuid(
  contract: string,
  tenant: string,
  type: string,
  source: string,
  id: string,
): string {
  const hex = hash('sha256', `${contract}\n${tenant}\n${type}\n${source}\n${id}`, 'hex');
  const variant = '89ab'[Number.parseInt(hex[16]!, 16) & 3];
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-${variant}${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** A contract's format of a 128-bit id: a prefix, then `${uuid}` or `${hex}`. */
export class IdFormat {
  readonly #prefix: string;
  readonly #hasHyphens: boolean;

  constructor(template: string) {
    const { literals, names } = parseTemplate(template);
    this.#prefix = literals[0]!;
    this.#hasHyphens = names[0] === 'uuid';
  }

  fromUuid(uuid: string): string {
    return this.#prefix + (this.#hasHyphens ? uuid : removeHyphens(uuid));
  }

  fromHex(hex: string): string {
    return this.#prefix + (this.#hasHyphens ? insertHyphens(hex) : hex);
  }

  toHex(text: string): string | null {
    const digits = text.slice(this.#prefix.length).toLowerCase();
    const hex = digits.replaceAll('-', '');
    const isWellFormed =
      /^[\da-f]{32}$/.test(hex) && digits === (this.#hasHyphens ? insertHyphens(hex) : hex);
    return text.startsWith(this.#prefix) && isWellFormed ? hex : null;
  }

  toUuid(text: string): string | null {
    const hex = this.toHex(text);
    return hex === null ? null : insertHyphens(hex);
  }
}
