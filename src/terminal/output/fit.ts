import { clipOutput } from './clip.js';
import { type Condensing, condense } from './condense/condense.js';
import { isFailureReport, isLog } from './condense/line-kinds.js';
import { withoutRuntimeFrames } from './frames.js';

export interface Fitting extends Omit<Condensing, 'isLog'> {
  hasFailed?: boolean;
}

/** A command's output in at most `maxBytes`. A failure or a log is condensed, and data keeps its head and tail. */
export function fitOutput(output: string, maxBytes: number, { hasFailed, ...options }: Fitting = {}): string {
  const text = withoutRuntimeFrames(output);
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const asLog = isLog(text);
  const condensed =
    hasFailed || asLog || isFailureReport(text) ? condense(text, maxBytes, { ...options, isLog: asLog }) : '';
  if (condensed) return condensed;
  const clipped = clipOutput(text, maxBytes);
  options.learn?.(text, clipped);
  return clipped;
}
