import type { Settings } from '../config/settings-schema.js';
import type { Environment } from '../core/shell.js';
import type { Guide } from './guide.js';

/** What every step of set-up is handed. */
export interface SetupContext {
  settings: Settings;
  environment: Environment;
  guide: Guide;
  signal: AbortSignal;
}
