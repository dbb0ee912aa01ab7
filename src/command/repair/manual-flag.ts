import { findPage, manualRoots } from '../manual/pages.js';
import { findExecutable, pathFolders } from '../preflight/executables.js';
import type { FailedLine, Repair } from './failed-line.js';
import { likeliest } from './slips.js';
import { nameOf, rejectedWords, withName } from './word.js';

/** The program rejects a long flag and suggests none, but its manual page has one that is near. */
export async function flagOfManual({ text, commands, output = [], facts }: FailedLine): Promise<Repair | undefined> {
  for (const command of commands) {
    const { program = '', args } = command;
    const wrong = rejectedWords(command, output).find((word) => /^--?[a-z][\w-]{3}/.test(word.text));
    const file = wrong && findExecutable(program, pathFolders(facts));
    if (!wrong || !file) continue;
    const roots = manualRoots(facts.environment, file);
    const page = (await findPage(`${program}-${args[0]?.text}`, roots)) ?? (await findPage(program, roots));
    const { documentedIn } = await import('../preflight/documented.js');
    const name = nameOf(wrong);
    const flags = page ? [...documentedIn(page).named] : [];
    const meant = !flags.includes(name) && likeliest(name, flags, name.length > 7 ? 2 : 1);
    const repaired = meant && withName(text, wrong, [meant]);
    if (repaired) return { command: repaired, reason: `the manual has ${meant}, and no ${name}` };
  }
  return undefined;
}
