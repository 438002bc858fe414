// Array parameters in PostgreSQL's binary form. The driver's text form escapes every element, and the server
// then unescapes it, which for a batch of bodies costs more than storing them.

const HEADER_BYTES = 20;
const LENGTH_BYTES = 4;
const TEXT_OID = 25;
const UUID_OID = 2950;
const UUID_BYTES = 16;

function allocateArray(oid: number, count: number, contentBytes: number): Buffer {
  const array = Buffer.allocUnsafe(HEADER_BYTES + count * LENGTH_BYTES + contentBytes);
  // One dimension, nulls allowed, the element type, the length and the first index.
  for (const [index, field] of [1, 1, oid, count, 1].entries()) array.writeInt32BE(field, index * 4);
  return array;
}

export function toTextArray(items: (string | null)[]): Buffer {
  let contentBytes = 0;
  for (const item of items) if (item !== null) contentBytes += Buffer.byteLength(item);
  const array = allocateArray(TEXT_OID, items.length, contentBytes);
  let offset = HEADER_BYTES;
  for (const item of items) {
    const length = item === null ? 0 : array.write(item, offset + LENGTH_BYTES);
    offset = array.writeInt32BE(item === null ? -1 : length, offset) + length;
  }
  return array;
}

export function toUuidArray(items: string[]): Buffer {
  const packed = Buffer.from(items.join('').replaceAll('-', ''), 'hex');
  const array = allocateArray(UUID_OID, items.length, packed.length);
  let offset = HEADER_BYTES;
  for (let start = 0; start < packed.length; start += UUID_BYTES) {
    offset = array.writeInt32BE(UUID_BYTES, offset);
    for (let byte = 0; byte < UUID_BYTES; byte++) array[offset++] = packed[start + byte]!;
  }
  return array;
}

/** Numbers need no escaping, so the text form is equally fast. */
export function toNumberArray(items: (number | boolean | null)[]): string {
  return `{${JSON.stringify(items).slice(1, -1)}}`;
}

/** UTF-8 bodies as one `text[]` parameter, from which each can be read back without a copy. */
export class PackedBodies {
  readonly array: Buffer;
  private readonly starts: Uint32Array;

  constructor(bodies: Buffer[]) {
    const contentBytes = bodies.reduce((sum, body) => sum + body.length, 0);
    this.array = allocateArray(TEXT_OID, bodies.length, contentBytes);
    this.starts = new Uint32Array(bodies.length);
    let offset = HEADER_BYTES;
    for (const [index, body] of bodies.entries()) {
      this.starts[index] = offset = this.array.writeInt32BE(body.length, offset);
      this.array.set(body, offset);
      offset += body.length;
    }
  }

  getBody(index: number): Buffer {
    const start = this.starts[index]!;
    return this.array.subarray(start, start + this.array.readInt32BE(start - LENGTH_BYTES));
  }
}
