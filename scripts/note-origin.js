import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const PLACED_FROM_GIT = /^\d+ silly placeDep ROOT panemate@.* want: ((?:git[+:]|github:|gitlab:|bitbucket:).*)$/gm;

/**
 * Keeps the git URL that `folder` was installed from, for `panemate update`. Of a global install npm records that only
 * in its log, which it soon deletes. Without it, `update` asks for the URL.
 */
export function noteOrigin(folder, { npm_config_cache = join(homedir(), '.npm') } = process.env) {
  try {
    const installedAt = statSync(join(folder, 'package.json')).ctimeMs;
    const logs = join(npm_config_cache, '_logs');
    const startOf = (name) => Date.parse(name.replace(/_(\d\d)_(\d\d)_(\d+Z).*/, ':$1:$2.$3'));
    const urls = readdirSync(logs)
      .filter((name) => startOf(name) <= installedAt && installedAt <= statSync(join(logs, name)).mtimeMs)
      .flatMap((name) => [...readFileSync(join(logs, name), 'utf8').matchAll(PLACED_FROM_GIT)].map(([, url]) => url));
    // npm has put stars for a password.
    if (new Set(urls).size === 1 && !urls[0].includes('***')) writeFileSync(join(folder, 'dist/origin'), urls[0]);
  } catch {}
}
