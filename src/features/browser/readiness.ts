import { findChromium } from '../../browser/find.js';
import type { Settings } from '../../config/settings-schema.js';
import { Failure } from '../../core/failure.js';
import type { Readiness } from '../../core/readiness.js';
import type { Environment } from '../../core/shell.js';

export function lookAtBrowser(environment: Environment, settings: Settings | undefined): Readiness {
  const found = findChromium(environment, settings?.web.browser);
  if (found instanceof Failure) return { detail: found.problem, cure: found.cure };
  return { detail: process.getuid?.() === 0 ? `${found}, with no sandbox, since you are root` : found };
}
