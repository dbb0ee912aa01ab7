import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PRIVATE_FILE } from '../../config/paths.js';
import type { Environment } from '../../core/shell.js';

/** Each shell sets these for itself. */
const SHELLS_OWN = ['_', 'PWD', 'OLDPWD', 'SHLVL', 'SHELLOPTS', 'BASHOPTS'];

/**
 * Where a command's shell leaves its exports, for the moment between its end and ours. They hold secrets, so they do
 * not travel in the output, as the folder does: a command that is cut short would show half of them.
 */
export class ExportsFile {
  readonly path: string;
  private readonly folder: string;

  private constructor(base: string) {
    this.folder = mkdtempSync(resolve(base, 'panemate-'));
    this.path = join(this.folder, 'exports');
    writeFileSync(this.path, '', { mode: PRIVATE_FILE });
    process.once('exit', this.remove);
  }

  /** Undefined when no folder can be written to. The first choice is in memory. */
  static create({ XDG_RUNTIME_DIR, TMPDIR }: Environment): ExportsFile | undefined {
    for (const base of [XDG_RUNTIME_DIR, TMPDIR, '/tmp']) {
      try {
        if (base) return new ExportsFile(base);
      } catch {}
    }
    return undefined;
  }

  /** `before`, when the shell left none or not all: it was ended, replaced itself, or met a full disk. */
  read(before: Environment): Environment {
    let listing = '';
    try {
      listing = readFileSync(this.path, 'utf8');
    } catch {}
    if (!listing.endsWith('\0\0')) return before;
    const pairs = [...listing.matchAll(/([^=\0]+)=([^\0]*)\0/g)].map(([, name, value]) => [name, value]);
    return { ...Object.fromEntries(pairs), ...Object.fromEntries(SHELLS_OWN.map((name) => [name, before[name]])) };
  }

  readonly remove = (): void => {
    process.off('exit', this.remove);
    rmSync(this.folder, { recursive: true, force: true });
  };
}

/** The command, in any shell, that fills the file. If the command removed it, whatever is there now is not ours. */
export function saveExports(quotedPath: string, platform: string = process.platform): string {
  // Up to macOS 12, `env` has no -0.
  const list = platform === 'darwin' ? `/usr/bin/perl -e 'print "$_=$ENV{$_}\\0" for keys %ENV'` : '/usr/bin/env -0';
  return `test -O ${quotedPath} && ${list} >>${quotedPath} 2>/dev/null && printf '\\000' >>${quotedPath}`;
}
