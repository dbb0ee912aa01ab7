import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { currentEnvironment } from '../../config/environment.js';
import { configFolder, stateFolder } from '../../config/paths.js';
import { settingsSchema } from '../../config/settings-schema.js';
import { Failure, messageOf } from '../../core/failure.js';
import { SetupInterrupted, terminalGuide } from '../../setup/guide.js';
import { openChats } from '../../store/chats.js';
import type { Header } from '../../undo/records.js';
import { UndoStore } from '../../undo/store.js';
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
  // No setting bears on a purge, so a fault in the user's must not stop one.
  const undo = new UndoStore(environment, settingsSchema.parse({}).undo);
  const running = (await undo.records()).find(({ header }) => header.running);
  if (running) throw stillRuns('Nothing was deleted', running.header);
  try {
    // It takes undo's locks, and spares the copies of a change that has begun meanwhile.
    await undo.purge();
    for (const name of storedIn(folder)) {
      if (name !== basename(undo.folders.store)) rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch (error) {
    throw new Failure(
      'failed',
      `The deletion did not finish (${messageOf(error)}). Check the permissions in ${folder}.`,
    );
  }
  const [spared] = await undo.records();
  if (spared) throw stillRuns('One undo record stays', spared.header);
  guide.say(`Deleted. Your settings, keys and tools stay in ${configFolder(environment)}.`);
  return EXIT.done;
}

function stillRuns(outcome: string, { name, project }: Header): Failure {
  return new Failure('failed', `${outcome}: ${name} still runs in ${project}. Let it end, and try again.`);
}

/** A lock is an empty file, and a live process may hold one. */
function storedIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name !== 'locks' && (name !== 'undo' || storedIn(join(folder, name)).length > 0));
}
