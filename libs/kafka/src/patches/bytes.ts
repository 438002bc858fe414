const UINT32_RANGE = 2 ** 32;

/** Reads the protocol's types, and throws past the end. 64-bit integers are exact up to 2^53. */
export class Reader {
  constructor(
    readonly buffer: Buffer,
    public position = 0,
  ) {}

  skip(length: number): this {
    if (length < 0 || length > this.buffer.length - this.position)
      throw new RangeError('Unexpected end of data');
    this.position += length;
    return this;
  }

  readInt16(): number {
    return this.buffer.readInt16BE(this.skip(2).position - 2);
  }

  readInt32(): number {
    return this.buffer.readInt32BE(this.skip(4).position - 4);
  }

  readInt64(): number {
    return this.readInt32() * UINT32_RANGE + (this.readInt32() >>> 0);
  }

  readUnsignedVarint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.buffer[this.position++];
      if (byte === undefined) break;
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw new RangeError('A varint is truncated or too long');
  }

  readVarint(): number {
    const zigzag = this.readUnsignedVarint();
    return zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2;
  }

  /** A view, not a copy. A negative length means null. */
  readBytes(length: number): Buffer | null {
    return length < 0 ? null : this.buffer.subarray(this.position, this.skip(length).position);
  }

  readText(length: number): string {
    return length < 0 ? '' : this.buffer.toString('utf8', this.position, this.skip(length).position);
  }

  readList<Item>(count: number, readItem: () => Item): Item[] {
    const items: Item[] = [];
    while (items.length < count) items.push(readItem());
    return items;
  }
}

/** Writes the protocol's types into a buffer that is known to be large enough. */
export class Writer {
  readonly buffer: Buffer;
  position = 0;

  constructor(capacity: number) {
    this.buffer = Buffer.allocUnsafe(capacity);
  }

  writeInt8(value: number): this {
    this.position = this.buffer.writeInt8(value, this.position);
    return this;
  }

  writeInt16(value: number): this {
    this.position = this.buffer.writeInt16BE(value, this.position);
    return this;
  }

  writeInt32(value: number): this {
    this.position = this.buffer.writeInt32BE(value, this.position);
    return this;
  }

  writeInt64(value: number): this {
    return this.writeInt32(Math.floor(value / UINT32_RANGE)).writeInt32(value | 0);
  }

  writeUnsignedVarint(value: number): this {
    for (; value > 127; value >>>= 7) this.buffer[this.position++] = (value & 127) | 128;
    this.buffer[this.position++] = value;
    return this;
  }

  writeVarint(value: number): this {
    return this.writeUnsignedVarint(value < 0 ? -2 * value - 1 : 2 * value);
  }

  writeRaw(content: Buffer | string): this {
    if (typeof content === 'string') {
      this.position += this.buffer.write(content, this.position);
    } else {
      this.buffer.set(content, this.position);
      this.position += content.length;
    }
    return this;
  }

  writeString(text: string): this {
    return this.writeInt16(Buffer.byteLength(text)).writeRaw(text);
  }

  toBuffer(): Buffer {
    return this.buffer.subarray(0, this.position);
  }
}
