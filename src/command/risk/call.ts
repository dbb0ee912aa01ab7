import { turnsPagerOff } from '../pagers.js';
import type { SimpleCommand, Word } from '../syntax/command.js';
import { type Arguments, type FlagSyntax, namesIn, readFlags } from '../syntax/flags.js';
import { commandsIn, plainWord } from '../syntax/word.js';
import { canonicalName, GIT_LEADING, syntaxOf } from './program-syntax.js';
import type { Site } from './site.js';

/** One reading of a command, as the rules see it. */
export interface Call {
  /** One name for all the variants of a program: `docker` for `podman`, `python` for `python3.12`. */
  program: string;
  /** The arguments, with known variables filled in. */
  words: Word[];
  args: Arguments;
  /** The text of each operand, subcommands included. */
  operands: string[];
  /** The flags before git's subcommand. */
  leading: Arguments;
  /** How many of the first operands are certain to be no value of some flag that we do not know. */
  sureOperands: number;
  command: SimpleCommand;
  site: Site;
}

const MAX_SUBCOMMANDS = 5;

export function callOf(name: string, given: Word[], command: SimpleCommand, site: Site): Call {
  const [program = '', ...implied] = canonicalName(name).split(' ');
  const own = turnsPagerOff(program, given[0]?.text ?? '') ? given.slice(1) : given;
  const words = [...implied.map(plainWord), ...withDash(program, own)];
  const leading = readFlags(program === 'git' ? words : [], GIT_LEADING);
  const rest = program === 'git' ? leading.operands : words;
  const subcommand = readFlags(rest, { ...syntaxOf(program), stopAtOperand: true }).operands[0]?.text;
  const syntax = syntaxOf(program, subcommand);
  const args = readFlags(rest, syntax);
  const operands = args.operands.map((word) => word.text);
  return { program, words, args, operands, leading, sureOperands: countSure(rest, syntax), command, site };
}

/** Sees through a folder, zsh's `=rm` and `$(which rm)`. */
export function programIn(name: Word): string {
  const [lookup] = commandsIn(name);
  const looksUp = lookup?.program === 'which' || lookup?.program === 'command';
  return ((looksUp && lookup.args.at(-1)?.text) || name.text).replace(/^.*\/|^=(?=.)/s, '');
}

/** `tar xzf` is `tar -xzf`. */
function withDash(program: string, words: Word[]): Word[] {
  const first = words[0]?.value ?? '';
  return program === 'tar' && /^[a-z]+$/i.test(first)
    ? words.with(0, plainWord(`-${first.replace(/f(.+)/, '$1f')}`))
    : words;
}

function countSure(words: Word[], syntax: FlagSyntax): number {
  const switches = namesIn(syntax.switches);
  let rest = words;
  for (let count = 0; count < MAX_SUBCOMMANDS; count++) {
    const { flags, operands } = readFlags(rest, { ...syntax, stopAtOperand: true });
    if (flags.some((flag) => !flag.value && !switches.includes(flag.name))) return count;
    rest = operands.slice(1);
  }
  return MAX_SUBCOMMANDS;
}

export function textsOf(call: Call, flags: string): string[] {
  return call.args.valuesOf(flags).map((word) => word.text);
}

/** The text that reaches a command's input from a heredoc, or from an `echo` before it. */
export function inputText({ command }: Call): string[] {
  const { text, pipedFrom } = command.context.input;
  const piped = pipedFrom.flatMap(({ program, args, context }) =>
    program === 'echo' || program === 'printf' ? args : (context.input.text ?? []),
  );
  return [...(text ? [text] : []), ...piped].map((word) => word.text);
}
