import type { Redirect, SimpleCommand, Word } from '../syntax/command.js';
import { rateExposure, secretsIn } from './exposure.js';
import { change, danger, type RiskFinding } from './finding.js';
import { isMany, isOpaque } from './origins.js';
import type { Site } from './site.js';
import { rateWrite } from './writes.js';

const SOCKET = /^\/dev\/(tcp|udp)\//;
const COUNTERS = /^(wc|cksum|md5sum|sha\d*sum)$/;

/** Rates one redirect, given one reading of its target. */
export function rateRedirect(
  { effect, target: written }: Redirect,
  target: Word,
  command: SimpleCommand,
  site: Site,
): RiskFinding[] {
  if (effect === 'duplicate') return [];
  if (effect === 'text') return secretsIn(target).map((name) => change(`passes on the secret in $${name}`));
  if (SOCKET.test(target.text)) {
    const isShell = /sh$/.test(command.program ?? '') && !command.wraps;
    return [isShell ? danger('hands a shell to another machine') : change('opens a network connection')];
  }
  const isLoopVariable = command.context.inLoop && written.parts.length === 1 && written.parts[0]?.kind === 'variable';
  if (effect === 'overwrite' && isLoopVariable && isMany(target)) return [danger('overwrites every file that matches')];
  if (effect !== 'read') return rateWrite(target, site, effect === 'append' ? 'appends to' : 'writes');
  const onlyCounts = COUNTERS.test(command.program ?? '') && !target.parts.some(isOpaque);
  return onlyCounts ? [] : rateExposure(target, site, 'reads');
}
