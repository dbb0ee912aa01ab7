import type { Finding } from './finding.js';
import { findByPatterns } from './patterns.js';
import { findPrivateKeys } from './private-keys.js';
import { findWrapped } from './wrapped.js';

/** The secrets that the text itself gives away, in no order. They may overlap. */
export function findSecrets(text: string): Finding[] {
  const whole = findByPatterns(text);
  return whole.concat(findWrapped(text, whole), findPrivateKeys(text));
}
