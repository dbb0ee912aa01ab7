import { clip } from './columns.js';
import type { Theme } from './theme.js';

export const SPINNER_FRAME_MS = 100;
const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export const PHASE_LABELS = { loading: 'loading the model', reading: 'reading' } as const;

export function spinnerRow(label: string, elapsedMs: number, width: number, theme: Theme): string {
  const frame = FRAMES.charAt(Math.floor(elapsedMs / SPINNER_FRAME_MS) % FRAMES.length);
  const time = duration(elapsedMs);
  return ` ${theme.cyan(frame)} ${clip(label, width - time.length - 4)} ${theme.dim(time)}`;
}

export function duration(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}
