const SIZE_BYTES = 4;
const SCRATCH_BYTES = 16 * 1024;
/** The default `socket.request.max.bytes`. The first bytes of an HTTP or TLS response decode to a larger size. */
const MAX_FRAME_BYTES = 100 * 1024 * 1024;

/** Splits a socket's bytes into responses. Most of a long response is read directly into its final buffer. */
export class FrameReader {
  private readonly scratch = Buffer.allocUnsafeSlow(SCRATCH_BYTES);
  private readonly size = Buffer.alloc(SIZE_BYTES);
  /** The size prefix until that is complete, and then the response with its prefix. */
  private target = this.size;
  private filledBytes = 0;

  constructor(private readonly onFrame: (frame: Buffer) => void) {}

  /** The buffer for the next socket read. */
  getReadBuffer(): Buffer {
    return this.target === this.size ? this.scratch : this.target.subarray(this.filledBytes);
  }

  /** Consumes `length` bytes that were read into that buffer. */
  handleRead(length: number): void {
    if (this.target !== this.size) return this.advance(length);
    for (let offset = 0; offset < length;) {
      const copied = this.scratch.copy(this.target, this.filledBytes, offset, length);
      offset += copied;
      this.advance(copied);
    }
  }

  private advance(length: number): void {
    this.filledBytes += length;
    if (this.filledBytes < this.target.length) return;
    const complete = this.target;
    this.filledBytes = 0;
    if (complete === this.size) {
      const bytes = complete.readInt32BE();
      if (bytes <= 0 || bytes > MAX_FRAME_BYTES)
        throw new RangeError(`The response is not in the Kafka protocol (frame size ${bytes})`);
      this.target = Buffer.allocUnsafe(SIZE_BYTES + bytes);
      this.filledBytes = complete.copy(this.target);
    } else {
      this.target = this.size;
      this.onFrame(complete);
    }
  }
}
