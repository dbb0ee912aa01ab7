import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const PANEMATE = join(ROOT, 'bin/panemate.js');
export const SHELLS = ['bash', 'zsh', 'fish'];

export function which(program) {
  // Debian keeps sshd off an ordinary user's PATH.
  return [...process.env.PATH.split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, program))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** For `describe.skipIf`. In CI nothing may be skipped, so a gap fails the file. */
export function lacking(what, isPresent) {
  if (isPresent) return false;
  if (process.env.CI === 'true') throw new Error(`${what} is missing, and CI may skip no test.`);
  process.stderr.write(`\n*** SKIPPING TESTS: ${what} is missing. Install it to run them. ***\n`);
  return true;
}

export function missing(...programs) {
  // bubblewrap exists for Linux only, so elsewhere not even CI can have it.
  if (process.platform !== 'linux' && programs.includes('bwrap')) return true;
  return programs.some((program) => lacking(program, which(program)));
}
