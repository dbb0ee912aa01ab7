import type { PhaseEvent } from '../../core/model.js';
import { clip } from '../../text/columns.js';
import type { Theme } from './theme.js';

export const SPINNER_FRAME_MS = 100;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

const PHASE_LABELS = { loading: 'loading the model', reading: 'reading', busy: 'the server is busy' } as const;

export function phaseLabel({ phase, leftMs }: PhaseEvent): string {
  if (leftMs === undefined) return PHASE_LABELS[phase];
  const rough = leftMs < 90_000 ? `${5 * Math.ceil(leftMs / 5000)}s` : `${Math.round(leftMs / 60_000)} min`;
  return `reading (about ${rough} more)`;
}

/** A new estimate does not start the clock again. */
export function isSameWait(label: string, before = ''): boolean {
  return label.split(' (')[0] === before.split(' (')[0];
}

export function spinnerRow(label: string, elapsedMs: number, width: number, theme: Theme): string {
  return timedRow(label, elapsedMs, duration(elapsedMs), width, theme);
}

/** Counts down to a retry, and then up for as long as its answer takes. */
export function countdownRow(leftMs: number, width: number, theme: Theme): string {
  if (leftMs <= 0) return spinnerRow('trying again', -leftMs, width, theme);
  return timedRow('trying again in', -leftMs, timeLeft(leftMs), width, theme);
}

function timedRow(label: string, clockMs: number, time: string, width: number, theme: Theme): string {
  const frame = FRAMES.at(Math.floor(clockMs / SPINNER_FRAME_MS) % FRAMES.length);
  return ` ${theme.cyan(frame)} ${clip(label, width - time.length - 4)} ${theme.dim(time)}`;
}

export function timeLeft(ms: number): string {
  return duration(Math.max(0, Math.ceil(ms / 1000)) * 1000);
}

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
