import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { configFolder, stateFolder } from '../../config/paths.js';
import { Failure, messageOf } from '../../core/failure.js';
import { SetupInterrupted, terminalGuide } from '../../setup/guide.js';
import { openChats } from '../../store/chats.js';
import { EXIT } from '../exit-status.js';

const HOLDS = 'conversations, the audit log, undo copies, remembered facts, learnt fixes and consents';

/** Empties the state folder, whatever is in it, so that no kind of record can be missed. */
export async function purge({ yes }: { yes?: boolean }): Promise<number> {
  const environment = currentEnvironment();
  const folder = stateFolder(environment);
  const guide = terminalGuide({ command: 'panemate purge', output: process.stdout });
  if (storedIn(folder).length === 0) {
    guide.say(`Nothing is stored in ${folder}.`);
    return EXIT.done;
  }
  try {
    if (!yes && !(await guide.offer(`${folder} holds ${HOLDS}. Delete it all for good?`, false)))
      return guide.lackedTerminal ? EXIT.needsApproval : EXIT.done;
  } catch (error) {
    if (error instanceof SetupInterrupted) return EXIT.interrupted;
    throw error;
  }
  const [open] = openChats(folder);
  if (open)
    throw new Failure(
      'failed',
      `Nothing was deleted: a copilot has conversation ${open} open. Quit it, and try again.`,
    );
  try {
    for (const name of storedIn(folder)) rmSync(join(folder, name), { recursive: true, force: true });
  } catch (error) {
    throw new Failure(
      'failed',
      `The deletion did not finish (${messageOf(error)}). Check the permissions in ${folder}.`,
    );
  }
  guide.say(`Deleted. Your settings, keys and tools stay in ${configFolder(environment)}.`);
  return EXIT.done;
}

/** A lock is an empty file, and a live process may hold one. */
function storedIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => name !== 'locks') : [];
}
