import { Option } from 'commander';
import { currentEnvironment } from '../../config/environment.js';
import { type AskFlags, asArguments, type ConversationFlags, wantsPlain, withConversationFlags } from '../flags.js';
import type { Definer } from './definition.js';

export function definePaneCommands({ add, finish }: Definer): void {
  withConversationFlags(
    add('open [question...]', 'open the copilot beside this pane, or focus it', 'panemate open why did that fail'),
  )
    .option('--target <pane>', 'the pane to work with, in place of this one')
    .addOption(new Option('--toggle', 'hide the copilot if it shows').hideHelp())
    .action(async (words: string[], flags: ConversationFlags & { target?: string; toggle?: boolean }) => {
      const question = words.join(' ').trim() || undefined;
      if (flags.target === undefined && (await staysHere(flags)))
        return finish(await (await import('../commands/converse-here.js')).converseHere(question, flags));
      const { open } = await import('../commands/open.js');
      finish(await open({ target: flags.target, toggle: flags.toggle, question, driverArgs: asArguments(flags) }));
    });

  withConversationFlags(
    add('drive', 'run the copilot in this terminal, attached to a pane', 'panemate drive --target %3'),
  )
    .requiredOption('--target <pane>', 'the pane to work with')
    .action(async (flags: ConversationFlags & { target: string }) => {
      finish(await (await import('../commands/drive.js')).drive(flags.target, flags));
    });
}

/** tmux itself redraws, so plain lines start none. A dumb terminal or a pipe inside a pane is not that pane. */
async function staysHere(flags: ConversationFlags): Promise<boolean> {
  const environment = currentEnvironment();
  if (environment.TMUX) return wantsPlain(flags, environment) && (environment.TERM === 'dumb' || !process.stdin.isTTY);
  if (wantsPlain(flags, environment)) return true;
  return process.stdin.isTTY && (await import('../../config/settings.js')).loadSettings(environment).plain;
}

export function defineAskCommand({ add, finish }: Definer): void {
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
    .option('--rehearse', 'try each command in a sandbox first, also where no one reads its card')
    .option('--online', 'let cloud and web tools go without asking')
    .option('--send-pictures', 'let pictures go to a model on another machine; they cannot be masked')
    .action(async (words: string[], flags: AskFlags) => {
      finish(await (await import('../commands/ask.js')).ask(words.join(' '), flags));
    });
}
