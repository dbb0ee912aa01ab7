import { readFileSync } from 'node:fs';
import { Argument, Command, Option } from 'commander';
import { shippedFile } from '../config/paths.js';
import { defineChatCommands } from './definitions/chat.js';
import { defineHabitCommands } from './definitions/habit.js';
import { defineMachineCommands } from './definitions/machine.js';
import { defineModelCommands } from './definitions/model.js';
import { type AskFlags, asArguments, type ConversationFlags, withConversationFlags } from './flags.js';

type Finish = (exitStatus: number) => void;

/** The command line. Each command's code loads only when it runs. */
export function buildProgram(finish: Finish): Command {
  const { version } = JSON.parse(readFileSync(shippedFile('package.json'), 'utf8'));
  const program = new Command('panemate')
    .description('A shell copilot in a tmux pane. With no command, it opens beside this shell.')
    .version(version)
    .exitOverride()
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .addHelpText('after', examplesOf(['panemate setup', 'panemate', 'panemate help ask']))
    .showHelpAfterError('Run it with --help to see the usage.');
  const add = (usage: string, description: string, ...examples: string[]): Command =>
    program.command(usage).description(description).addHelpText('after', examplesOf(examples));

  withConversationFlags(
    add('open [question...]', 'open the copilot beside this pane, or focus it', 'panemate open why did that fail'),
  )
    .option('--target <pane>', 'the pane to work with, in place of this one')
    .addOption(new Option('--toggle', 'hide the copilot if it shows').hideHelp())
    .action(async (words: string[], flags: ConversationFlags & { target?: string; toggle?: boolean }) => {
      const { open } = await import('./commands/open.js');
      const question = words.join(' ').trim() || undefined;
      finish(await open({ target: flags.target, toggle: flags.toggle, question, driverArgs: asArguments(flags) }));
    });

  withConversationFlags(
    add('drive', 'run the copilot in this terminal, attached to a pane', 'panemate drive --target %3'),
  )
    .requiredOption('--target <pane>', 'the pane to work with')
    .action(async (flags: ConversationFlags & { target: string }) => {
      finish(await (await import('./commands/drive.js')).drive(flags.target, flags));
    });

  const askExamples = [
    'panemate ask "which process holds port 3000?"',
    'journalctl -u app | panemate ask "what broke"',
  ];
  withConversationFlags(
    add('ask [question...]', 'make one request, with no pane; piped input is context', ...askExamples),
  )
    .option('--json', 'print events, one JSON object a line')
    .option('--dry-run', 'make one model request and report its calls, but run none')
    .option('--yes', 'approve read and change commands; never danger, or a command that holds a secret')
    .option('--online', 'let cloud and web tools go without asking')
    .action(async (words: string[], flags: AskFlags) => {
      finish(await (await import('./commands/ask.js')).ask(words.join(' '), flags));
    });

  add(
    'check <command...>',
    'say what a command would do, without running it',
    "panemate check -- 'rm -rf build && make'",
  )
    .option('--json', 'print the risk, the reasons and the preview as JSON')
    .showHelpAfterError("Put the command after --, as in: panemate check -- 'rm -rf build'")
    .action(async (words: string[], flags: { json?: boolean }) => {
      finish(await (await import('./commands/check.js')).check(words, flags));
    });

  add('undo', 'restore the files that the last approved command changed', 'panemate undo')
    .option('--yes', 'overwrite later changes to them without asking')
    .action(async (flags: { yes?: boolean }) => finish(await (await import('./commands/undo.js')).undo(flags)));

  add(
    'init',
    'print the line that loads the integration',
    'eval "$(panemate init bash)"',
    'panemate init tmux >> ~/.tmux.conf',
  )
    .addArgument(new Argument('<what>', 'the program').choices(['bash', 'zsh', 'fish', 'tmux']))
    .action(async (what: string) => finish((await import('./commands/init.js')).init(what)));

  add(
    'eval',
    'score a model at this job, in a sandbox',
    'panemate eval --sample 20',
    'panemate eval --model llama3.2 --raw',
  )
    .option('--model <name>', 'the model, in place of the one in the settings')
    .option('--raw', 'the baseline: no recovery, pre-flight or retries')
    .option('--json', 'print the results as JSON')
    .option('--suite <file>', 'run an InterCode-ALFA file in place of the built-in tasks')
    .option('--sample <count>', 'run only that many tasks, drawn by the seed')
    .option('--seed <number>', 'for the sample and the model')
    .action(async (flags) => finish(await (await import('./commands/eval.js')).evaluate(flags)));

  for (const define of [defineHabitCommands, defineModelCommands, defineChatCommands, defineMachineCommands])
    define({ add, finish });
  return program;
}

function examplesOf(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ${example}`).join('\n')}`;
}

/** Bare `panemate`, with flags or without, means `open`. A word is never taken for a question: it may be a slip. */
export function withDefaultCommand(args: readonly string[]): string[] {
  const [first] = args;
  const isOpen = first === undefined || (first.startsWith('-') && !['-h', '--help', '-V', '--version'].includes(first));
  return isOpen ? ['open', ...args] : [...args];
}
