import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { shippedFile } from '../config/paths.js';
import { defineCallerCommands } from './definitions/caller.js';
import { defineChatCommands } from './definitions/chat.js';
import { defineAskCommand, definePaneCommands } from './definitions/copilot.js';
import { defineMachineCommands } from './definitions/machine.js';
import { defineModelCommands } from './definitions/model.js';
import { defineReadCommand } from './definitions/read.js';
import { defineSafetyCommands } from './definitions/safety.js';
import { defineServeCommand } from './definitions/serve.js';

type Finish = (exitStatus: number) => void;

/** In the order of the help. */
const DEFINERS = [
  definePaneCommands,
  defineAskCommand,
  defineServeCommand,
  defineCallerCommands,
  defineReadCommand,
  defineSafetyCommands,
  defineModelCommands,
  defineChatCommands,
  defineMachineCommands,
];

/** People wait for these, so they start without the definitions of the rest. */
const QUICK_COMMANDS = new Map([
  ['open', definePaneCommands],
  ['drive', definePaneCommands],
  ['ask', defineAskCommand],
  ['cmd', defineCallerCommands],
  ['fix', defineCallerCommands],
  ['read', defineReadCommand],
  ['check', defineSafetyCommands],
]);

/** The command line, or as much of it as the `wanted` command needs. Each command's code loads only when it runs. */
export function buildProgram(finish: Finish, wanted = ''): Command {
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

  const quick = QUICK_COMMANDS.get(wanted);
  for (const define of quick ? [quick] : DEFINERS) define({ add, finish });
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
