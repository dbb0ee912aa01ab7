import { join } from 'node:path';
import { homeFolder } from '../config/paths.js';
import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { howToInstall } from '../system/packages.js';
import { findProgram, isExecutable } from '../system/programs.js';

const NAMES = [
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
  'microsoft-edge',
  'brave-browser',
];
const MAC_APPS = ['Google Chrome', 'Chromium', 'Microsoft Edge', 'Brave Browser'];

/** `setting` is `web.browser`. A program that the project in `cwd` supplies does not count. */
export function findChromium(environment: Environment, setting?: string, cwd?: string): string | Failure {
  const home = homeFolder(environment);
  const onPath = (name: string): string | undefined => findProgram(name, environment, cwd);
  if (setting) {
    const path = setting.replace(/^~(?=\/)/, home).replace(/([^/]+)\.app\/?$/, '$1.app/Contents/MacOS/$1');
    const found = path.includes('/') ? path.startsWith('/') && isExecutable(path) && path : onPath(path);
    const cure = 'Give a name on the PATH or a whole path under [web] in config.toml, or remove the line.';
    return found || new Failure('failed', `browser = "${setting}" names no program.`, { cure });
  }
  const apps = ['/Applications', join(home, 'Applications')].flatMap((folder) =>
    MAC_APPS.map((app) => join(folder, `${app}.app/Contents/MacOS/${app}`)),
  );
  const install = howToInstall([{ name: 'chromium', brew: '--cask google-chrome' }], environment);
  const cure = `${install} For one that is elsewhere, set browser under [web] in config.toml.`;
  return (
    NAMES.map(onPath).find(Boolean) ??
    apps.find(isExecutable) ??
    new Failure('failed', 'No Chromium or Chrome was found.', { cure })
  );
}
