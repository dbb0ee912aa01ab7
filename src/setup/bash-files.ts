import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readUserFile } from '../system/read-file.js';
import { quotePosix } from '../terminal/subprocess/quoting.js';

/** A login shell reads the first of these that exists, and not .bashrc. tmux and macOS's terminals start such shells. */
const PROFILES = ['.bash_profile', '.bash_login', '.profile'];

/** The file that a new line goes to. Never .profile, which sh reads too. */
export function bashFileOf(home: string, platform: string = process.platform): string {
  const profile = profileOf(home) ?? (platform === 'darwin' ? '.bash_profile' : '.profile');
  return join(home, profile === '.profile' || loginReadsRc(home) ? '.bashrc' : profile);
}

/** Which kind of bash would miss a line that stands only in these files, and the cure. */
export function bashGap(home: string, holders: readonly string[]): string | undefined {
  const rc = join(home, '.bashrc');
  const profile = profileOf(home) ?? '.profile';
  const path = join(home, profile);
  const rcReadsProfile = mentions(rc, profile);
  if (!holders.includes(rc)) {
    if (!existsSync(rc) || rcReadsProfile) return undefined;
    return `A bash that is no login shell reads only ${rc}. Run \`panemate init bash >> ${quotePosix(rc)}\`.`;
  }
  if (holders.includes(path) || loginReadsRc(home)) return undefined;
  // Two files that load each other would never end.
  const line = rcReadsProfile ? 'eval "$(panemate init bash)"' : '. ~/.bashrc';
  return `A login bash, as tmux starts, does not read ${rc}. Add \`[ -z "$BASH" ] || ${line}\` to ${path}.`;
}

function profileOf(home: string): string | undefined {
  return PROFILES.find((name) => existsSync(join(home, name)));
}

function loginReadsRc(home: string): boolean {
  const profile = join(home, profileOf(home) ?? '.profile');
  return mentions(profile, '.bashrc') || (mentions(profile, '.profile') && mentions(join(home, '.profile'), '.bashrc'));
}

/** Outside comments. */
function mentions(path: string, name: string): boolean {
  return (readUserFile(path) ?? '').replace(/(^|\s)#.*/g, '').includes(name);
}
