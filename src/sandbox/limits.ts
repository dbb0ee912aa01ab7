import { MEGABYTE } from '../core/quantities.js';

/** What one rehearsal may use. */
export interface Limits {
  milliseconds: number;
  memoryBytes: number;
  processes: number;
  outputBytes: number;
  /** Of all that it writes, with the files that it changes or moves. */
  diskBytes: number;
  files: number;
  /** Of the copy that stands in where there is no overlay. */
  copyBytes: number;
  copyFiles: number;
}

export const LIMITS: Limits = {
  milliseconds: 10_000,
  memoryBytes: 2000 * MEGABYTE,
  processes: 256,
  outputBytes: MEGABYTE,
  diskBytes: 256 * MEGABYTE,
  files: 50_000,
  copyBytes: 100 * MEGABYTE,
  copyFiles: 10_000,
};
