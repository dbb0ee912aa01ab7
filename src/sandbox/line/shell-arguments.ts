import { isAbsolute, join } from 'node:path';
import { unquoted } from '../../command/preflight/unquoted.js';
import type { ShellFacts } from '../../core/shell.js';
import { isExecutable } from '../../system/programs.js';
import { quotePosix } from '../../terminal/subprocess/quoting.js';
import { SILENCED_VARIABLE } from '../probes.js';
import { Skip } from '../skip.js';

/** No start-up file is read: it would run in every rehearsal, and take its time. */
const FLAGS: Record<string, string[]> = { bash: ['--norc'], zsh: ['-f'], fish: ['--no-config'], sh: [], dash: [] };
const DISCARDS_ERRORS = /(?<=(?<!\S)2|&)>>? *\/dev\/null(?![\w./-])|(?<!>)>>? *\/dev\/null(?= +2>&1)/g;

/** The user's kind of shell, and the arguments with which it runs the command with the user's aliases. */
export function shellArguments(command: string, facts: ShellFacts): string[] {
  const { program, aliases } = facts;
  const [path, flags] = [pathOfShell(facts), Object.hasOwn(FLAGS, program) ? FLAGS[program] : undefined];
  if (!path || !flags) throw new Skip(`${program} cannot be started in a sandbox`);
  // The space keeps a leading dash from being a flag.
  const line = ` ${keepingErrors(command)}`;
  const definitions = [...aliasesIn(command, aliases)].map(([name, text]) => `alias ${quotePosix(`${name}=${text}`)}`);
  // An alias holds only for what is read after it.
  const steps = [
    ...(program === 'bash' ? ['shopt -s expand_aliases'] : []),
    ...definitions,
    `eval ${quotePosix(line)}`,
  ];
  return [
    path,
    ...flags,
    '-c',
    definitions.length > 0 ? steps.join('; ') : line,
    ...(program === 'fish' ? [] : [program]),
  ];
}

function pathOfShell({ program, environment: { SHELL = '', PATH = '' } }: ShellFacts): string | undefined {
  const candidates = [SHELL, ...[...PATH.split(':'), '/bin'].map((folder) => join(folder, program))];
  return candidates.find((file) => isAbsolute(file) && file.endsWith(`/${program}`) && isExecutable(file));
}

/** Sends to a file the errors that the line throws away, since they may be the sandbox's doing. */
function keepingErrors(command: string): string {
  const bare = unquoted(command);
  return command.replace(DISCARDS_ERRORS, (redirect: string, at: number) =>
    bare.startsWith(redirect, at) ? `>>"$${SILENCED_VARIABLE}"` : redirect,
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
