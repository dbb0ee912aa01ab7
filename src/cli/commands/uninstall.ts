import { existsSync, lstatSync, realpathSync, rmSync } from 'node:fs';
import { currentEnvironment } from '../../config/environment.js';
import { cacheFolder, configFolder, dataFolder, stateFolder } from '../../config/paths.js';
import { messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import { type Guide, SetupInterrupted, terminalGuide } from '../../setup/guide.js';
import { removeMarkedLine, stateOfLine } from '../../setup/marked-line.js';
import { everyStartFile } from '../../setup/start-files.js';
import { EXIT } from '../exit-status.js';

export interface UninstallFlags {
  yes?: boolean;
  deleteData?: boolean;
}

export async function uninstall(flags: UninstallFlags): Promise<number> {
  const environment = currentEnvironment();
  const guide = terminalGuide({ command: 'panemate uninstall', output: process.stdout });
  const isClean = await takeLinesBack(environment, guide);
  try {
    await offerToDeleteData(flags, environment, guide);
  } catch (error) {
    if (error instanceof SetupInterrupted) return EXIT.interrupted;
    throw error;
  }
  guide.say(
    '\nOpen shells and tmux servers keep what they loaded, and Ollama keeps its models.\n' +
      'To remove the program, run `npm uninstall -g panemate`, or delete the clone.',
  );
  return isClean ? EXIT.done : EXIT.failed;
}

async function takeLinesBack(environment: Environment, guide: Guide): Promise<boolean> {
  const report: string[] = [];
  let isClean = true;
  for (const path of everyStartFile(environment)) {
    try {
      if (await removeMarkedLine(path)) report.push(`Took panemate's line out of ${path}.`);
      if (stateOfLine(path, '') === 'own') report.push(`${path} loads panemate by a line of your own, which was left.`);
    } catch (error) {
      report.push(`${messageOf(error)} Remove panemate's line there yourself.`);
      isClean = false;
    }
  }
  guide.say(report.join('\n') || 'No start-up file has a line of `panemate setup`.');
  return isClean;
}

async function offerToDeleteData(flags: UninstallFlags, environment: Environment, guide: Guide): Promise<void> {
  const folders = Object.entries({
    'settings, keys and your own tools': configFolder(environment),
    'conversations, memory, undo copies and the audit log': stateFolder(environment),
    'programs that panemate installed': dataFolder(environment),
    downloads: cacheFolder(environment),
  }).filter(([, path]) => existsSync(path));
  if (folders.length === 0) return;
  guide.say(`\nYour data:\n${folders.map(([holds, path]) => `  ${path}\n    ${holds}`).join('\n')}`);
  const canAsk = !flags.yes && process.stdin.isTTY && process.stdout.isTTY;
  if (!flags.deleteData && !(canAsk && (await guide.offer('Delete it for good?', false)))) {
    return guide.say('It is kept. `panemate uninstall --delete-data` deletes it.');
  }
  // What a link leads to may be part of a dotfiles repository.
  const linked = folders.filter(([, path]) => lstatSync(path).isSymbolicLink()).map(([, path]) => realpathSync(path));
  for (const [, path] of folders) rmSync(path, { recursive: true, force: true });
  guide.say(linked.length > 0 ? `Deleted, but for what a link led to: ${linked.join(', ')}` : 'Deleted.');
}
