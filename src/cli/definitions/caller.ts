import { type Command, Option } from 'commander';
import type { CallerFlags } from '../caller/flags.js';
import type { Definer } from './definition.js';

export function defineCallerCommands({ add, finish }: Definer): void {
  withHabitFlags(
    add(
      'cmd [request...]',
      'print one command that does what you ask, and run nothing',
      'panemate cmd "the five largest files here"',
      "panemate cmd --explain -- 'tar -xzf site.tgz -C /srv'",
    ).option('--explain', 'take a command, and say what it does'),
  ).action(async (words: string[], flags: CallerFlags & { explain?: boolean }) => {
    finish(await (await import('../commands/cmd.js')).cmd(words, flags));
  });

  withHabitFlags(
    add('fix', "repair this shell's last command, if it failed", 'fix', 'panemate fix --print')
      .option('--print', 'only print the repair')
      .addOption(new Option('--ended <status>', 'report how the shell ran a repair').hideHelp()),
  ).action(async (flags: CallerFlags & { print?: boolean; ended?: string }) => {
    if (flags.ended === undefined) finish(await (await import('../commands/fix.js')).fix(flags));
    else finish(await (await import('../caller/handover.js')).finishHandover(Number(flags.ended)));
  });
}

function withHabitFlags(command: Command): Command {
  return command
    .option('--model <name>', 'the model, in place of the one in the settings')
    .option('--provider <name>', 'who serves the model; Ollama unless named')
    .addOption(new Option('--from <shell>', 'the calling shell').choices(['bash', 'zsh', 'fish']).hideHelp());
}
