import { grouped, sizeInWords } from '../../core/quantities.js';
import type { Limits } from '../limits.js';
import { Skip } from '../skip.js';

/** Ends a copy that grows past its cap. */
export class Quota {
  private readonly limits: Limits;
  private files = 0;
  private bytes = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  countFiles(count: number): void {
    this.files += count;
    if (this.files > this.limits.copyFiles)
      throw new Skip(`it would take a copy of over ${grouped(this.limits.copyFiles)} files`);
  }

  countBytes(size: number): void {
    this.bytes += size;
    if (this.bytes > this.limits.copyBytes)
      throw new Skip(`it would take a copy of over ${sizeInWords(this.limits.copyBytes)}`);
  }
}
