import { parseArgs } from 'node:util';

export interface Needs {
  tmux: boolean;
  ollama: boolean;
  /** The value of `--model`. */
  model?: string;
}

const PANE_COMMANDS = ['open', 'drive'];
const MODEL_COMMANDS = [...PANE_COMMANDS, 'ask', 'cmd', 'fix', 'eval'];
const FLAGS_WITH_VALUES = ['model', 'provider', 'tools', 'mode', 'resume', 'target'];

/** What must be on the machine for this command line. Judging the line itself is left to the command. */
export function needsOf(args: readonly string[]): Needs {
  const options = Object.fromEntries(FLAGS_WITH_VALUES.map((flag) => [flag, { type: 'string' as const }]));
  const { values, positionals } = parseArgs({ args: [...args], options, strict: false });
  const [command = 'open'] = positionals;
  if (['help', 'h', 'version', 'V'].some((flag) => flag in values)) return { tmux: false, ollama: false };
  return {
    tmux: PANE_COMMANDS.includes(command),
    ollama: MODEL_COMMANDS.includes(command) && (values.provider ?? 'ollama') === 'ollama',
    model: typeof values.model === 'string' ? values.model : undefined,
  };
}
