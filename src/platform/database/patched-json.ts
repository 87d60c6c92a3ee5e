import { createHash } from 'node:crypto';

/** What the database function `patch_back` returns. Offsets and sizes are in bytes. */
export interface Patch {
  size: number;
  md5: string;
  hunks: [offset: number, takeOut: number, putIn: string][];
}

/** A JSON text that is taken back through patches. It works in place, since a text may have thousands. */
export class PatchedJson {
  private bytes: Buffer;
  private size: number;
  private parsed?: { value: unknown };

  constructor(json: string) {
    this.bytes = Buffer.from(json);
    this.size = this.bytes.length;
  }

  get value(): unknown {
    this.parsed ??= { value: JSON.parse(this.bytes.toString('utf8', 0, this.size)) };
    return this.parsed.value;
  }

  /** Whether this is the very text that the patch was made for. */
  fits({ md5 }: Patch): boolean {
    return createHash('md5').update(this.bytes.subarray(0, this.size)).digest('hex') === md5;
  }

  /** A patch for a text of another size changes nothing. */
  takeBack({ size, hunks }: Patch): void {
    if (size !== this.size) return;
    for (const [offset, takeOut, putIn] of hunks.toReversed()) {
      const length = Buffer.byteLength(putIn);
      const newSize = this.size - takeOut + length;
      if (newSize > this.bytes.length) this.bytes = Buffer.concat([this.bytes], newSize * 2);
      this.bytes.copyWithin(offset + length, offset + takeOut, this.size);
      this.bytes.write(putIn, offset);
      this.size = newSize;
    }
    this.parsed = undefined;
  }
}
