import { clipOutput } from './clip.js';
import { type Condensing, condense } from './condense/condense.js';
import { isFailureReport, isLog, isResult } from './condense/output-kinds.js';
import { withoutRuntimeFrames } from './frames.js';

export interface Fitting extends Omit<Condensing, 'isLog'> {
  hasFailed?: boolean;
}

/** More would take many seconds and gigabytes to rank. */
const MOST_LINES = 250_000;

/** A command's output in at most `maxBytes`. A failure or a log is condensed, and data keeps its head and tail. */
export function fitOutput(output: string, maxBytes: number, { hasFailed, ...options }: Fitting = {}): string {
  const text = withoutRuntimeFrames(output);
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const asLog = isLog(text);
  const isReport = asLog || (hasFailed ? !isResult(text) : isFailureReport(text));
  const mayCondense = isReport && text.split('\n', MOST_LINES).length < MOST_LINES;
  const condensed = mayCondense ? condense(text, maxBytes, { ...options, isLog: asLog }) : '';
  if (condensed) return condensed;
  const clipped = clipOutput(text, maxBytes);
  options.learn?.(text, clipped);
  return clipped;
}
