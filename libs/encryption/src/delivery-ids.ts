import { type Cipheriv, createCipheriv, createDecipheriv, type Decipheriv } from 'node:crypto';
import { type DeliveryKey } from '#lib/database';

/**
 * A delivery's public id is its key, encrypted as one AES block. So it needs no column or index of its own,
 * and reveals nothing about other customers' traffic.
 */
export class DeliveryIds {
  private cipher!: Cipheriv;
  private decipher!: Decipheriv;
  private readonly block = Buffer.alloc(16);

  setKey(key: Buffer): void {
    this.cipher = createCipheriv('aes-128-ecb', key, null).setAutoPadding(false);
    this.decipher = createDecipheriv('aes-128-ecb', key, null).setAutoPadding(false);
  }

  /** 32 hex digits, which the contract formats. */
  encode({ endpoint, seq }: DeliveryKey): string {
    this.block.writeBigUInt64BE(BigInt(endpoint), 0);
    this.block.writeBigUInt64BE(BigInt(seq), 8);
    return this.cipher.update(this.block).toString('hex');
  }

  decode(hex: string): DeliveryKey | null {
    // A partial block would remain buffered in the decipher and corrupt the next result.
    if (!/^[0-9a-f]{32}$/.test(hex)) return null;
    const block = this.decipher.update(hex, 'hex');
    const endpoint = Number(block.readBigUInt64BE(0));
    const seq = Number(block.readBigUInt64BE(8));
    return Number.isSafeInteger(endpoint) && Number.isSafeInteger(seq) ? { endpoint, seq } : null;
  }
}
