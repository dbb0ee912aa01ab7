import { basename, dirname } from 'node:path';
import { homeFolder } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';
import { isWithin } from '../../system/paths.js';
import { projectRoot } from '../../system/project.js';
import { isCredentialPath, isHistoryPath } from './credentials.js';
import { kernelPath } from './glob.js';
import { ownFiles } from './own-files.js';

/** Why a model may not see a path unasked. Each ends a sentence that starts with the path. */
export const WHY_HIDDEN = {
  copies: "is among undo's copies",
  state: "is among panemate's own records",
  credentials: 'holds credentials',
  history: 'is a history file, and may hold secrets',
  outside: 'is outside the project',
};

/** `outside` takes a card that `--yes` can answer. The rest are private, and only the user can show them. */
export type Hidden = keyof typeof WHY_HIDDEN;

/** What is shown: one file's text, one folder's names, or something of all that is below a folder. */
export type ReadExtent = 'file' | 'names' | 'tree';

/** Something hidden that a command would show. */
export interface Shown {
  hidden: Hidden;
  /** A short phrase for the card. */
  reason: string;
}

/** The same on every machine of a kind, or about its hardware and load. */
const SYSTEM_FACTS =
  /^\/(dev\/(null|zero|u?random|stdin)|(etc|usr\/lib)\/os-release|proc\/(cpuinfo|meminfo|loadavg|uptime|version)|usr\/(include|share\/(doc|man|zoneinfo))\/.*)$/;

/** The one rule for which files a model may see unasked, from a shell in `cwd`, by any tool or command. */
export class Visibility {
  private readonly cwd: string;
  private readonly project: string | undefined;
  private readonly ownKindOf: ReturnType<typeof ownFiles>;

  constructor(cwd: string, environment: Environment) {
    this.cwd = kernelPath(cwd);
    this.project = projectRoot(this.cwd, homeFolder(environment));
    this.ownKindOf = ownFiles(environment);
  }

  /** `named` is absolute. Both the name and what it leads to count. */
  whyHidden(named: string, reach: ReadExtent): Hidden | undefined {
    const real = kernelPath(named);
    const kind = this.whyPrivate(real) ?? this.whyPrivate(named);
    // The names of keys give none of them away.
    if (kind && (reach === 'file' || kind !== 'credentials')) return kind;
    return this.isOpen(real, reach) ? undefined : 'outside';
  }

  /** By the path alone, so that a search can ask for each file. */
  whyPrivate(path: string): Exclude<Hidden, 'outside'> | undefined {
    const own = this.ownKindOf(path);
    if (own === 'copies' || own === 'state') return own;
    if (isCredentialPath(path) || (own === 'settings' && basename(path) === 'mcp.json')) return 'credentials';
    return isHistoryPath(path) ? 'history' : undefined;
  }

  private isOpen(real: string, reach: ReadExtent): boolean {
    if (SYSTEM_FACTS.test(real)) return true;
    if (this.project) return isWithin(real, this.project);
    // The home folder is no project. There, and above it, only what a plain `ls` shows is open.
    if (reach === 'file') return dirname(real) === this.cwd && !basename(real).startsWith('.');
    return reach === 'names' && real === this.cwd;
  }
}
