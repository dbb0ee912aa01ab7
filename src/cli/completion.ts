import type { Command, Option } from 'commander';

/** The hidden command that the shells' completions call, with the words typed so far. */
export const COMPLETE = '__complete';

/** What can stand for the last of `words`, one a line, with a tab before its description. */
export function completions(program: Command, words: readonly string[]): string {
  const typed = words.at(-1) ?? '';
  const before = words.slice(0, -1);
  return candidates(program, before, typed)
    .filter(([word]) => word.startsWith(typed))
    .map(([word, description]) => `${word}\t${description}\n`)
    .join('');
}

function candidates(program: Command, before: readonly string[], typed: string): [string, string][] {
  const help = program.createHelp();
  const named = (command: Command, word?: string): Command | undefined =>
    command.commands.find((found) => found.name() === word);
  let command = before[0]?.startsWith('-') ? (named(program, 'open') ?? program) : program;
  for (const word of before) command = named(command, word) ?? command;
  if (before.includes('--')) return [];

  const options = help.visibleOptions(command);
  const plain = (choices: readonly string[] = []): [string, string][] => choices.map((choice) => [choice, '']);
  const open = options.find(({ long, required }) => required && long === before.at(-1));
  if (open) return plain(open.argChoices);
  if (typed.startsWith('-')) return options.map(({ long = '', description }: Option) => [long, description]);
  if (before.length > 0 && before.at(-1) !== command.name()) return [];
  const commands = help.visibleCommands(command).map((found): [string, string] => [found.name(), found.description()]);
  return [...commands, ...plain(command.registeredArguments[0]?.argChoices)];
}
