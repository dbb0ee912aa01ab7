import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { shippedFile, stateFolder } from '../../config/paths.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { OFFLINE_REASON } from '../../outbound/outbound.js';
import { terminalGuide } from '../../setup/guide.js';
import { updateClone } from '../../setup/update/clone.js';
import { updateGlobal } from '../../setup/update/global.js';
import type { Update } from '../../setup/update/steps.js';
import { tryLock } from '../../system/lock.js';
import { EXIT } from '../exit-status.js';

export async function update({ from }: { from?: string }): Promise<number> {
  const environment = currentEnvironment();
  if (isOffline(environment))
    throw new Failure('failed', `Nothing was fetched: ${OFFLINE_REASON}. Turn it off for the update.`);
  const { say } = terminalGuide({ command: 'panemate update', output: process.stdout });
  const unlock = tryLock(stateFolder(environment), 'update');
  if (!unlock) throw new Failure('failed', 'Another `panemate update` is running. Let it finish.');
  // A signal ends the step that runs, and the trial's folder is then cleared away.
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop.abort());
  try {
    say(await updateInPlace({ root: resolve(shippedFile('.')), environment, say, signal: stop.signal }, from));
    return EXIT.done;
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    say('Stopped. The version that you had is still in place.');
    return EXIT.interrupted;
  } finally {
    unlock();
  }
}

/** Settings that only a newer version can read must not stand in the way of getting it. */
function isOffline(environment: Environment): boolean {
  try {
    return loadSettings(environment).offline;
  } catch {
    return false;
  }
}

function updateInPlace(job: Update, from: string | undefined): Promise<string> {
  const { root } = job;
  if (existsSync(join(root, '.git'))) {
    if (from === undefined) return updateClone(job);
    throw new Failure('usage', `${root} is a clone, which follows its branch's upstream. Leave out --from.`);
  }
  if (root.endsWith('/lib/node_modules/panemate')) return updateGlobal(job, from);
  const [owner, inside] = root.split('/node_modules/');
  const cure = inside
    ? `It is a package of ${owner}: install it there again, from the same git URL or a newer tarball.`
    : 'Get a newer copy in the way that you got this one, or clone the repository and run `npm start`.';
  throw new Failure('failed', `${root} is neither a clone nor a global install of npm.`, { cure });
}
