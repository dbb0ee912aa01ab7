import { type Command, Option } from 'commander';
import { MODES, type Mode } from '../core/approval.js';
import type { Environment } from '../core/shell.js';
import type { SessionOptions } from '../session/open.js';

/** The flags that `ask`, `open` and `drive` share. */
export interface ConversationFlags {
  model?: string;
  provider?: string;
  tools?: string;
  profile?: string;
  mode?: Mode;
  plain?: boolean;
  continue?: boolean;
  resume?: string;
}

export interface AskFlags extends ConversationFlags {
  json?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  online?: boolean;
  sendPictures?: boolean;
  rehearse?: boolean;
}

export function withConversationFlags(command: Command): Command {
  return command
    .option('--model <name>', 'the model, in place of the one in the settings')
    .option('--provider <name>', 'who serves the model; Ollama unless named')
    .option('--tools <a,b,c>', 'offer exactly these tools')
    .option('--profile <name>', 'a prompt, tools and model from the settings')
    .addOption(new Option('--mode <mode>', 'how much is asked before a command runs').choices(MODES))
    .option('--plain', 'print plain lines, with no colours or redrawing, as TERM=dumb does')
    .addOption(new Option('--continue', 'go on with the latest conversation').conflicts('resume'))
    .option('--resume <id>', 'go on with that conversation');
}

export function sessionOptionsOf(flags: AskFlags): Partial<SessionOptions> {
  const { provider, model, profile, mode, yes, online, sendPictures, dryRun } = flags;
  const tools = flags.tools?.split(/[\s,]+/).filter(Boolean);
  const resume = flags.resume ?? (flags.continue || undefined);
  return { provider, model, profile, mode, yes, online, sendPictures, dryRun, tools, resume };
}

export function wantsPlain({ plain }: ConversationFlags, { TERM }: Environment): boolean {
  return plain === true || TERM === 'dumb';
}

/** The same flags again, for the driver that `open` starts. */
export function asArguments(flags: ConversationFlags): string[] {
  const valued = (['model', 'provider', 'tools', 'profile', 'mode', 'resume'] as const).filter(
    (name) => flags[name] !== undefined,
  );
  const switches = (['plain', 'continue'] as const).filter((name) => flags[name]);
  return [...valued.map((name) => `--${name}=${flags[name]}`), ...switches.map((name) => `--${name}`)];
}
