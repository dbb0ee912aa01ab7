import type { Argument, Command, Option } from 'commander';

/** The hidden command that the shells' completions call, with the words typed so far. */
export const COMPLETE = '__complete';

type Candidate = [word: string, description: string];

/** What can stand for the last of `words`, one a line, with a tab before its description. */
export async function completions(program: Command, words: readonly string[]): Promise<string> {
  // bash makes three words of `--mode=plan`, and the other shells one.
  const last = words.at(-1) === '=' ? '' : (words.at(-1) ?? '');
  const [, flag, typed = last] = /^(--[\w-]+)=(.*)/.exec(last) ?? [];
  const before = [...words.slice(0, -1).filter((word) => word !== '='), ...(flag ? [flag] : [])];
  return (await candidates(program, before, typed))
    .filter(([word]) => word.startsWith(typed))
    .map(([word, description]) => `${flag ? `${flag}=` : ''}${word}\t${description}\n`)
    .join('');
}

async function candidates(program: Command, before: readonly string[], typed: string): Promise<Candidate[]> {
  const help = program.createHelp();
  const named = (command: Command, word?: string): Command | undefined =>
    command.commands.find((found) => found.name() === word);
  const commands = help.visibleCommands(program).map((found): Candidate => [found.name(), found.description()]);
  if (before[0] === 'help') return before.length === 1 ? commands : [];
  if (before.includes('--')) return [];
  const command = named(program, before[0]?.startsWith('-') ? 'open' : before[0]) ?? program;

  const options = help.visibleOptions(command);
  const open = options.find(({ long, required }) => required && long === before.at(-1));
  if (open) return valuesOf(open);
  if (typed.startsWith('-')) return options.map(({ long = '', description }: Option) => [long, description]);
  if (before.length === 0) return commands;
  const [argument] = command.registeredArguments;
  return argument && before.slice(1).every((word) => word.startsWith('-')) ? valuesOf(argument) : [];
}

async function valuesOf(slot: Argument | Option): Promise<Candidate[]> {
  const values =
    slot.name() === 'provider'
      ? ['ollama', ...(await import('../config/provider-presets.js')).PROVIDER_PRESETS.keys()]
      : (slot.argChoices ?? []);
  return values.map((value) => [value, '']);
}
