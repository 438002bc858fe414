import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import { decompressFrameSync } from 'lz4-napi';
import { uncompressSync } from 'snappy';
import { Reader } from './bytes.ts';

export const MAX_BATCH_BYTES = 64 * 1024 * 1024;

const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;
/** The most that one byte of an LZ4 block can decompress to. */
const LZ4_MAX_RATIO = 255;

function checkSize(bytes: number): void {
  if (bytes > MAX_BATCH_BYTES)
    throw Object.assign(new RangeError(`${bytes} bytes exceed the limit of ${MAX_BATCH_BYTES}`), {
      code: 'ERR_BUFFER_TOO_LARGE',
    });
}

export function isTooLarge(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE';
}

/** Java writes a series of blocks in xerial's framing, and other clients one raw block. */
function decompressSnappy(data: Buffer): Buffer {
  const blocks: Buffer[] = [];
  if (XERIAL_MAGIC.equals(data.subarray(0, XERIAL_MAGIC.length))) {
    const reader = new Reader(data, XERIAL_HEADER_BYTES);
    while (reader.position < data.length) blocks.push(reader.readBytes(reader.readInt32() >>> 0)!);
  } else {
    blocks.push(data);
  }
  checkSize(blocks.reduce((size, block) => size + new Reader(block).readUnsignedVarint(), 0));
  const parts = blocks.map((block) => uncompressSync(block, { asBuffer: true }) as Buffer);
  return parts.length === 1 ? parts[0]! : Buffer.concat(parts);
}

/** lz4-napi has no output limit, so the size is first bounded from the frame's block headers. */
function decompressLz4(data: Buffer): Buffer {
  const flags = data.readUInt8(4);
  const maxBlockBytes = 2 ** (8 + 2 * ((data.readUInt8(5) >> 4) & 7));
  const blockChecksumBytes = flags & 0x10 ? 4 : 0;
  let offset = 7 + (flags & 0x08 ? 8 : 0) + (flags & 0x01 ? 4 : 0);
  let maxBytes = 0;
  for (let header; (header = data.readInt32LE(offset)) !== 0;) {
    const length = header & 0x7fffffff;
    maxBytes += header < 0 ? length : Math.min(maxBlockBytes, length * LZ4_MAX_RATIO);
    offset += 4 + length + blockChecksumBytes;
  }
  checkSize(maxBytes);
  return decompressFrameSync(data.subarray(0, offset + 4 + (flags & 0x04 ? 4 : 0)));
}

const ZLIB_OPTIONS = { maxOutputLength: MAX_BATCH_BYTES, chunkSize: 64 * 1024 };

/** In the order of the protocol's codec numbers. */
const CODECS: ((data: Buffer) => Buffer)[] = [
  (data) => data,
  (data) => gunzipSync(data, ZLIB_OPTIONS),
  decompressSnappy,
  decompressLz4,
  (data) => zstdDecompressSync(data, ZLIB_OPTIONS),
];

export function decompress(codec: number, data: Buffer): Buffer {
  const decode = CODECS[codec];
  if (!decode) throw new RangeError(`Unknown compression codec ${codec}`);
  return decode(data);
}
