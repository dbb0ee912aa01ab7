import { type Command, Option } from 'commander';
import { MODES, type Mode } from '../core/approval.js';
import type { SessionOptions } from '../session/open.js';

/** The flags that `ask`, `open` and `drive` share. */
export interface ConversationFlags {
  model?: string;
  provider?: string;
  tools?: string;
  mode?: Mode;
  continue?: boolean;
  resume?: string;
}

export interface AskFlags extends ConversationFlags {
  json?: boolean;
  dryRun?: boolean;
  yes?: boolean;
  online?: boolean;
  rehearse?: boolean;
}

export function withConversationFlags(command: Command): Command {
  return command
    .option('--model <name>', 'the model, in place of the one in the settings')
    .option('--provider <name>', 'who serves the model; Ollama unless named')
    .option('--tools <a,b,c>', 'offer exactly these tools')
    .addOption(new Option('--mode <mode>', 'how much is asked before a command runs').choices(MODES))
    .addOption(new Option('--continue', 'go on with the latest conversation').conflicts('resume'))
    .option('--resume <id>', 'go on with that conversation');
}

export function sessionOptionsOf(flags: AskFlags): Partial<SessionOptions> {
  const { provider, model, mode, yes, online, dryRun } = flags;
  const tools = flags.tools?.split(/[\s,]+/).filter(Boolean);
  return { provider, model, mode, yes, online, dryRun, tools, resume: flags.resume ?? (flags.continue || undefined) };
}

/** The same flags again, for the driver that `open` starts. */
export function asArguments(flags: ConversationFlags): string[] {
  const valued = (['model', 'provider', 'tools', 'mode', 'resume'] as const).filter(
    (name) => flags[name] !== undefined,
  );
  return [...valued.map((name) => `--${name}=${flags[name]}`), ...(flags.continue ? ['--continue'] : [])];
}
