import { posix } from 'node:path';
import type { Environment } from '../../core/shell.js';
import type { Word } from '../syntax/command.js';
import { plainWord } from '../syntax/word.js';
import { isCredentialPath } from './credentials.js';
import { brief, change, danger, type RiskFinding } from './finding.js';
import { kernelPath } from './glob.js';
import type { OwnKind } from './own-files.js';
import { firstSite, pathOf, rawPathOf, type Site } from './site.js';

const SINKS = /^\/dev\/(null|zero|tty|stdout|stderr|fd\/[12])$/;
const SPARE_COPY = /(\.(bak|backup|orig|old)|~)$/;

/** A file here runs, or names what runs, the next time that the user commits or even asks for the status. */
const RUN_BY_GIT =
  /\/(\.git(\/(modules|worktrees)\/.+)?\/(hooks(\/.*)?|config(\.worktree)?|commondir)|\.gitconfig|\.config\/git\/config|\.(husky|githooks)(\/.*)?|\.pre-commit-config\.yaml|\.?lefthook(-local)?\.ya?ml)$/i;

const OWN_GUARDS: Record<OwnKind, string> = {
  copies: "among undo's copies",
  state: "among panemate's own records",
  settings: "panemate's own settings",
  programs: 'among the programs that panemate runs',
};

/** Places where a write can do lasting harm. */
const GUARDED: [RegExp, string][] = [
  [/^\/dev\/(?!shm\/|tty|pts\/|tcp\/|udp\/|fd\/|u?random)./, 'a device'],
  [/^\/(proc|sys)\//, 'a kernel setting'],
  [/^\/(etc|boot|var\/spool\/cron|Library\/Launch\w+)(\/|$)/, 'system configuration'],
  [/^\/(s?bin|lib\w*|System|var\/lib|usr(?!\/(local|src|share\/nginx)\b))(\/|$)/, 'part of the system'],
  [
    /\/\.(bash(rc|_profile|_login|_logout|_aliases)|z(shrc|shenv|profile|login|logout)|profile|[ck]shrc)$/,
    'a shell start-up file',
  ],
  [/\/\.config\/fish\/(config\.fish|conf\.d|functions|completions)/, 'a shell start-up file'],
  [/\/(\.config\/(autostart|systemd)|Library\/LaunchAgents)(\/|$)/, 'run at login'],
  [/\/\.ssh\/(?!known_hosts)./, 'part of SSH access'],
  [/\/\.(xinitrc|xprofile|xsession(rc)?|pam_environment|config\/environment\.d(\/.*)?)$/, 'run at login'],
  [RUN_BY_GIT, 'run by git, or names programs for it'],
  [/\/(\.hg\/hgrc|\.hgrc|\.vscode\/tasks\.json)$/, 'able to start programs unasked'],
  [
    /\/(\.(tmux\.conf|screenrc|inputrc|g?vimrc|emacs|gdbinit)|\.config\/(tmux\/tmux\.conf|nvim\/init\.\w+)|\.emacs\.d\/init\.el)$/,
    'run whenever its program starts',
  ],
  [/\/(site-packages\/[^/]+\.pth|(site|user)customize\.py)$/, 'run whenever Python starts'],
  [/^\/~\/\.agents\/skills(\/|$)/, 'given to the model in every project'],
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
  if (!site.budget.allows(1)) return undefined;
  const path = pathOf(word, site);
  if (SINKS.test(path)) return undefined;
  for (const candidate of site.facts ? [path, kernelPath(rawPathOf(word, site))] : [path]) {
    const ownKind = site.ownKindOf(candidate);
    if (ownKind) return OWN_GUARDS[ownKind];
    if (SPARE_COPY.test(candidate) && !candidate.startsWith('/dev/')) continue;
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

/** The same for a file that a tool writes, by its absolute path. */
export function guardOnFile(path: string, environment: Environment): string | undefined {
  const facts = { program: 'sh', cwd: '/', environment, aliases: new Map(), functions: new Set<string>() };
  return guardOn(plainWord(path), firstSite(facts));
}

/** What a program does with a name is not known, so none may be handed git's hooks or panemate's own files. */
export function rateMentions(words: Word[], site: Site): RiskFinding[] {
  const names = words.flatMap((word) => {
    const pieces = word.text.split(/[\s'"(),;=]+/);
    return pieces.length > 1 ? [word, ...pieces.map(plainWord)] : word;
  });
  return names.flatMap((word) => {
    const path = pathOf(word, site);
    const ownKind = site.ownKindOf(path);
    const guard = ownKind ? ownKind !== 'programs' && OWN_GUARDS[ownKind] : RUN_BY_GIT.test(path) && 'run by git';
    return guard ? danger(`may write ${brief(word.text)}, which is ${guard}`) : [];
  });
}

/** `verb` is how the reason starts: `overwrites`, `deletes`. */
export function rateWrite(word: Word, site: Site, verb: string): RiskFinding[] {
  if (word.parts[0]?.kind === 'pipe' || SINKS.test(word.value ?? '')) return [];
  const guard = guardOn(word, site);
  const name = word.text === '{}' ? 'each file found' : brief(word.text);
  return [
    guard
      ? danger(`${verb} ${name}, which is ${guard}`)
      : { ...change(`${verb} ${name}`), isDeletion: verb === 'deletes' },
  ];
}
