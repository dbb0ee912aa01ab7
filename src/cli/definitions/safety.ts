import type { Definer } from './definition.js';

export function defineSafetyCommands({ add, finish }: Definer): void {
  add(
    'check <command...>',
    'say what a command would do, without running it',
    "panemate check -- 'rm -rf build && make'",
  )
    .option('--json', 'print the risk, the reasons and the preview as JSON')
    .showHelpAfterError("Put the command after --, as in: panemate check -- 'rm -rf build'")
    .action(async (words: string[], flags: { json?: boolean }) => {
      finish(await (await import('../commands/check.js')).check(words, flags));
    });

  add('undo', 'restore the files that the last approved command changed', 'panemate undo')
    .option('--yes', 'overwrite later changes to them without asking')
    .action(async (flags: { yes?: boolean }) => finish(await (await import('../commands/undo.js')).undo(flags)));
}
