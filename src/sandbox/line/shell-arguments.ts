import { isAbsolute, join } from 'node:path';
import type { CommandLine } from '../../command/syntax/command.js';
import type { ShellFacts } from '../../core/shell.js';
import { isExecutable } from '../../system/programs.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { PROBES } from '../attempt.js';
import { Skip } from '../skip.js';

/** No start-up file is read: it would run in every rehearsal, and take its time. */
const FLAGS: Record<string, string[]> = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'], sh: [], dash: [] };
const NULL_DEVICE = '/dev/null';

/** The user's kind of shell, and the arguments with which it runs the command with the user's aliases. */
export function shellArguments(command: string, { program, environment, aliases }: ShellFacts): string[] {
  const { SHELL = '', PATH = '' } = environment;
  const candidates = [SHELL, ...[...PATH.split(':'), '/bin'].map((folder) => join(folder, program))];
  const path = candidates.find((file) => isAbsolute(file) && file.endsWith(`/${program}`) && isExecutable(file));
  const flags = Object.hasOwn(FLAGS, program) ? FLAGS[program] : undefined;
  if (!path || !flags) throw new Skip(`${program} cannot be started in a sandbox`);
  const definitions = [...aliasesIn(command, aliases)].map(([name, text]) => `alias ${quotePosix(`${name}=${text}`)}`);
  // The space keeps a leading dash from being a flag. An alias holds only for what is read after it.
  const withAliases = [
    ...(program === 'bash' ? ['shopt -s expand_aliases'] : []),
    ...definitions,
    `eval ${quotePosix(` ${command}`)}`,
  ];
  return [
    path,
    ...flags,
    '-c',
    definitions.length > 0 ? withAliases.join('; ') : ` ${command}`,
    ...(program === 'fish' ? [] : [program]),
  ];
}

/** Sends to a file the errors that the line throws away, since they may be the sandbox's doing. */
export function keepingErrors(command: string, { commands }: CommandLine): string {
  const edits = commands.flatMap(({ redirects }) =>
    redirects.flatMap(({ operator, descriptor, target: { text, end } }, index) => {
      const takesErrors = descriptor === 2 || operator === '&>' || redirects[index + 1]?.descriptor === 2;
      const start = (end ?? 0) - NULL_DEVICE.length;
      return text === NULL_DEVICE && takesErrors && />$/.test(operator) && command.startsWith(NULL_DEVICE, start)
        ? start
        : [];
    }),
  );
  return [...new Set(edits)]
    .sort((a, b) => b - a)
    .reduce(
      (text, at) =>
        text.slice(0, at).replace(/>{1,2}\s*$/, '>>') + PROBES.silenced + text.slice(at + NULL_DEVICE.length),
      command,
    );
}

function aliasesIn(command: string, aliases: ReadonlyMap<string, string>): Map<string, string> {
  const used = new Map<string, string>();
  const texts = [command];
  for (const text of texts) {
    for (const word of text.split(/[\s;&|()<>`]+/)) {
      const expansion = aliases.get(word);
      if (expansion === undefined || used.has(word)) continue;
      used.set(word, expansion);
      texts.push(expansion);
    }
  }
  return used;
}
