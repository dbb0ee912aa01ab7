import { posix } from 'node:path';
import type { Word } from '../syntax/command.js';
import { isCredentialPath } from './credentials.js';
import { brief, change, danger, type Finding } from './finding.js';
import { realPath } from './glob.js';
import { pathOf, type Site } from './site.js';

const SINKS = /^\/dev\/(null|zero|tty|stdout|stderr|fd\/[12])$/;
const SPARE_COPY = /(\.(bak|backup|orig|old)|~)$/;

/** Places where a write can do lasting harm. */
const GUARDED: [RegExp, string][] = [
  [/^\/dev\/(?!shm\/|tty|pts\/|tcp\/|udp\/|fd\/|u?random)./, 'a device'],
  [/^\/(proc|sys)\//, 'a kernel setting'],
  [/^\/(etc|boot|var\/spool\/cron|Library\/Launch\w+)(\/|$)/, 'system configuration'],
  [/^\/(s?bin|lib\w*|System|var\/lib|usr(?!\/(local|src|share\/nginx)\b))(\/|$)/, 'part of the system'],
  [
    /\/\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login)|profile|[ck]shrc)$/,
    'a shell start-up file',
  ],
  [/\/\.config\/fish\/(config\.fish|conf\.d|functions)/, 'a shell start-up file'],
  [/\/(\.config\/(autostart|systemd)|Library\/LaunchAgents)(\/|$)/, 'run at login'],
  [/\/\.ssh\/(?!known_hosts)./, 'part of SSH access'],
  [/\/\.config\/panemate(\/|$)/, "panemate's own settings"],
];

const SYSTEM_ROOT =
  /^\/(bin|boot|dev|etc|home|lib\w*|opt|root|sbin|srv|usr|usr\/local|var|var\/log|Users|System|Library|Applications)?$/;

/** The root, a home, or one of the folders that the system stands on. */
export function isVitalFolder(word: Word, site: Site): boolean {
  const path = pathOf(word, site).replace(/\/\.?\*$/, '') || '/';
  return SYSTEM_ROOT.test(path) || path === site.home || /^\/(home|Users)\/[^/]+$/.test(path);
}

/** What makes the place special, when harm there is lasting. */
export function guardOn(word: Word, site: Site): string | undefined {
  if (!site.effort.allows(1)) return undefined;
  const path = pathOf(word, site);
  if (SINKS.test(path) || (SPARE_COPY.test(path) && !path.startsWith('/dev/'))) return undefined;
  const real = site.facts && realPath(path);
  for (const candidate of real ? [path, real] : [path]) {
    // A service's home can be under /var/lib.
    const own =
      site.home !== '/' && candidate.startsWith(`${site.home}/`) ? `/~${candidate.slice(site.home.length)}` : undefined;
    const guard = GUARDED.find(([pattern]) => pattern.test(own ?? candidate));
    if (guard) return guard[1];
    if (own?.startsWith('/~/.') && posix.dirname(own) !== '/~' && isCredentialPath(own))
      return 'a store of credentials';
  }
  return undefined;
}

/** `verb` is how the reason starts: `overwrites`, `deletes`. */
export function rateWrite(word: Word, site: Site, verb: string): Finding[] {
  if (word.parts[0]?.kind === 'pipe' || SINKS.test(word.value ?? '')) return [];
  const guard = guardOn(word, site);
  const name = word.text === '{}' ? 'each file found' : brief(word.text);
  return [guard ? danger(`${verb} ${name}, which is ${guard}`) : { ...change(`${verb} ${name}`), isOfFiles: true }];
}
