import type { Conversation } from '../agent/conversation.js';
import { currentEnvironment } from '../config/environment.js';
import { loadSettings } from '../config/settings.js';
import { loadExtensions } from '../session/extensions/extensions.js';
import { buildConversation } from '../session/open.js';
import { SubprocessShell } from '../terminal/subprocess/subprocess-shell.js';
import { attachPrinter } from '../ui/one-shot/print-turn.js';
import { openTerminal } from '../ui/one-shot/terminal.js';
import type { AskFlags } from './flags.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs `work` on a conversation with no pane: it prints to the standard streams and asks on the terminal, if any.
 * `replies` gains what the user writes at a card in place of an answer.
 */
export async function withoutPane<T>(
  flags: AskFlags,
  work: (conversation: Conversation) => Promise<T>,
  replies?: string[],
): Promise<T> {
  const { stdout, stderr } = process;
  const environment = currentEnvironment();
  const settings = loadSettings(environment);
  const terminal = openTerminal();
  const timeoutMs = settings.command_timeout * 1000;
  const echo = flags.json ? undefined : (text: string): void => void stderr.write(text);
  const shell = new SubprocessShell({ environment, cwd: process.cwd(), timeoutMs, terminal, echo });
  const extensions = await loadExtensions({ environment, settings, cwd: process.cwd() }, flags);
  const conversation = buildConversation(flags, { environment, settings, shell });
  attachPrinter(conversation, {
    json: flags.json === true,
    dryRun: flags.dryRun,
    stdout,
    stderr,
    terminal,
    environment,
    theme: settings.theme,
    bareLetters: settings.bare_letters,
    replies,
  });
  extensions.attach(conversation);
  for (const name of STOP_SIGNALS) process.once(name, () => conversation.stop());
  try {
    return await work(conversation);
  } finally {
    await conversation.close();
    await extensions.close();
    terminal?.close();
  }
}
