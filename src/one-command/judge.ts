import { preflight } from '../command/preflight/preflight.js';
import { whyUnfit } from '../command/unfit.js';
import type { ReplyEnd } from '../core/model.js';
import type { ShellFacts } from '../core/shell.js';
import { commandsIn } from './extract.js';

interface Judged {
  /** The one in the reply, whether or not it can be used. */
  command?: string;
  suggestion?: { command: string; warnings: string[] };
  /** What to tell the model, if it should try again. */
  objection?: string;
}

export async function judge(reply: ReplyEnd & { text: string }, facts: ShellFacts, unwanted?: string): Promise<Judged> {
  // Half of a command can do something else than the whole.
  const text = reply.reason === 'length' ? reply.text.slice(0, reply.text.lastIndexOf('```') + 3) : reply.text;
  const commands = commandsIn(reply.reason === 'length' && text.length < 3 ? '' : text, reply.calls, facts);
  const command = commands.find((one) => one !== unwanted) ?? commands[0];
  if (!command) return { objection: 'That holds no command. Call run_command with one.' };
  if (command === unwanted) return { command, objection: 'That is the command that failed. Give one that works.' };
  const unfit = whyUnfit(command);
  if (unfit) return { command, objection: `That cannot be used: ${unfit}. Correct the command.` };
  const { faults, doubts } = await preflight(command, facts);
  const suggestion = { command, warnings: [...faults.map(({ message }) => message), ...doubts] };
  if (faults.length === 0) return { command, suggestion };
  const found = faults.flatMap(({ message, help }) => [message, help]).filter(Boolean);
  return { command, suggestion, objection: `${found.join('\n')}\nCorrect the command.` };
}
