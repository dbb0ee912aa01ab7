import { Option } from 'commander';
import type { CheckFlags } from '../commands/check.js';
import type { UndoFlags } from '../commands/undo.js';
import type { Definer } from './definition.js';

export function defineSafetyCommands({ add, finish }: Definer): void {
  add(
    'check <command...>',
    'say what a command would do, without running it',
    "panemate check -- 'rm -rf build && make'",
  )
    .option('--json', 'print the risk, the reasons and the preview as JSON')
    .option('--rehearse', 'also try it in a sandbox, and list what it did there')
    .showHelpAfterError("Put the command after --, as in: panemate check -- 'rm -rf build'")
    .action(async (words: string[], flags: CheckFlags) => {
      finish(await (await import('../commands/check.js')).check(words, flags));
    });

  const takeBack = (verb: 'undo' | 'redo') => async (flags: UndoFlags) =>
    finish(await (await import('../commands/undo.js')).undo(verb, flags));
  add('undo', 'take back the last change made in this project or folder', 'panemate undo')
    .option('--yes', 'answer its questions with yes, as for overwriting later changes')
    .addOption(new Option('--list', 'list the records of all projects').conflicts('purge'))
    .option('--purge', 'delete all the copies, after asking')
    .action(takeBack('undo'));
  add('redo', 'return what the last undo in this project or folder took back', 'panemate redo')
    .option('--yes', 'answer its questions with yes')
    .action(takeBack('redo'));
}
