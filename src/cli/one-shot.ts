import { currentEnvironment } from '../config/environment.js';
import { loadSettings } from '../config/settings.js';
import type { Settings } from '../config/settings-schema.js';
import type { Environment } from '../core/shell.js';
import type { LocalSession } from '../session/local-session.js';
import { openSession, type SessionOptions } from '../session/open.js';
import { type SubprocessOptions, SubprocessShell } from '../terminal/subprocess/subprocess-shell.js';
import { attachPrinter } from '../ui/one-shot/print-turn.js';
import { openTerminal } from '../ui/one-shot/terminal.js';
import { type AskFlags, sessionOptionsOf, wantsPlain } from './flags.js';

export interface OneShot {
  flags: AskFlags;
  /** Gains what the user writes at a card in place of an answer. */
  replies?: string[];
  /** Those of the calling shell, where they are not this process's. */
  environment?: Environment;
  cwd?: string;
  /** Stdout is kept for something else. */
  printsToStderr?: boolean;
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs `work` on a session with no pane, which prints to the standard streams and asks on the terminal, if any. */
export async function withoutPane<T>(options: OneShot, work: (session: LocalSession) => Promise<T>): Promise<T> {
  const { flags, replies, environment = currentEnvironment(), cwd = process.cwd(), printsToStderr } = options;
  const { stderr } = process;
  const settings = loadSettings(environment);
  const terminal = openTerminal();
  const isPlain = wantsPlain(flags, environment) || settings.plain;
  const echo = flags.json ? undefined : (text: string): void => void stderr.write(text);
  const shell = await shellHere({ environment, cwd, terminal, echo }, settings, isPlain);
  const rehearses = rehearsalsFor(flags, terminal !== undefined);
  const session = await openSession({ ...sessionOptionsOf(flags), rehearses, shell, settings, environment, cwd });
  const detach = attachPrinter(session, {
    json: flags.json === true,
    dryRun: flags.dryRun,
    stdout: printsToStderr ? stderr : process.stdout,
    stderr,
    terminal,
    environment,
    theme: settings.theme,
    bareLetters: settings.bare_letters,
    isPlain,
    replies,
  });
  for (const name of STOP_SIGNALS) process.once(name, () => session.stop());
  try {
    return await work(session);
  } finally {
    await session.close();
    detach();
    terminal?.close();
  }
}

/** For plain lines, a command is told that its terminal is dumb, and any escapes that it writes even so are dropped. */
export async function shellHere(
  options: Omit<SubprocessOptions, 'timeoutMs'>,
  settings: Settings,
  isPlain: boolean,
): Promise<SubprocessShell> {
  const all = { ...options, timeoutMs: settings.command_timeout * 1000 };
  if (!isPlain || !options.terminal) return new SubprocessShell(all);
  const terminal = (await import('../ui/plain/dumb-terminal.js')).withoutEscapes(options.terminal);
  return new SubprocessShell({ ...all, terminal, environment: { ...options.environment, TERM: 'dumb' } });
}

/** A rehearsal is for whoever reads the card. Where no one does, it takes `--rehearse`. */
function rehearsalsFor({ yes, json, rehearse }: AskFlags, hasTerminal: boolean): SessionOptions['rehearses'] {
  if (hasTerminal && !yes && !json) return rehearse ? 'for_cards' : undefined;
  return rehearse ? 'to_the_end' : false;
}
