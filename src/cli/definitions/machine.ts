import { Argument, Option } from 'commander';
import type { Definer } from './definition.js';

export function defineMachineCommands({ add, finish }: Definer): void {
  add(
    'setup',
    'get a model that fits, and add the hooks and the tmux key',
    'panemate setup',
    'panemate setup --yes --shell zsh --model qwen3:8b --no-tmux',
  )
    .option('--yes', 'accept every offer, except to replace your own tmux key')
    .option('--model <name>', 'get this model, and offer to make it yours')
    .option('--no-model', 'leave Ollama and models alone')
    .addOption(new Option('--shell <name>', 'the shell to set up, in place of $SHELL').choices(['bash', 'zsh', 'fish']))
    .option('--no-shell', "leave the shell's start-up file alone")
    .option('--no-tmux', 'leave tmux and its config alone')
    .option('--no-sandbox', 'leave bubblewrap alone')
    .option('--no-test', "skip the model's self-test")
    .option('--voice', 'only get a speech model, for dictation')
    .action(async (flags) => finish(await (await import('../commands/setup.js')).setup(flags)));

  add(
    'doctor',
    'check what panemate needs, and give the cure for each fault',
    'panemate doctor',
    'panemate doctor --json',
  )
    .option('--json', 'print the checks as JSON')
    .action(async (flags) => finish(await (await import('../commands/doctor.js')).doctor(flags)));

  add(
    'update',
    'get the newest version from the clone or git URL that this one came from',
    'panemate update',
    'panemate update --from git+file:///srv/git/panemate',
  )
    .option('--from <url>', 'the git URL of a global install, which is remembered')
    .action(async (flags) => finish(await (await import('../commands/update.js')).update(flags)));

  add(
    'uninstall',
    "take set-up's lines out of your start-up files",
    'panemate uninstall',
    'panemate uninstall --delete-data',
  )
    .option('--yes', 'ask nothing, and keep your data')
    .option('--delete-data', 'delete settings, keys, conversations and undo copies too, without asking')
    .action(async (flags) => finish(await (await import('../commands/uninstall.js')).uninstall(flags)));

  add(
    'init',
    'print the line that loads the integration',
    'eval "$(panemate init bash)"',
    'panemate init tmux >> ~/.tmux.conf',
  )
    .addArgument(new Argument('<what>', 'the program').choices(['bash', 'zsh', 'fish', 'tmux']))
    .action(async (what: string) => finish((await import('../commands/init.js')).init(what)));
}
