import type { Environment } from '../../core/shell.js';
import type { Word } from '../syntax/command.js';
import { type Arguments, type FlagSyntax, namesIn, readFlags } from '../syntax/flags.js';
import { Unknowable } from './disk.js';
import type { Plan } from './plan.js';

export interface Argument extends Word {
  /** One of several that a pattern matched. Their order depends on the shell's locale. */
  isOneOfMany?: boolean;
}

/** One run of a program, with its arguments expanded. */
export interface Call {
  program: string;
  args: Argument[];
  /** With no link in it. */
  cwd: string | undefined;
  environment: Environment;
  /** The program is the BSD one, as on macOS. */
  isBsd: boolean;
  plan: Plan;
}

export type Effects = (call: Call) => void | Promise<void>;

/** Here `switches` lists short flags too. Any flag that is not listed may change anything. */
export function knownFlags({ program, args, isBsd, environment }: Call, syntax: FlagSyntax): Arguments {
  const stopAtOperand = !program.startsWith('git') && (isBsd || environment.POSIXLY_CORRECT !== undefined);
  const read = readFlags(args, { stopAtOperand, ...syntax });
  const known = [syntax.values, syntax.attached, syntax.switches].flatMap(namesIn);
  for (const { name, value } of read.flags) {
    if (!known.includes(name)) throw new Unknowable(`the changes of ${program} ${name} are not known`);
    if (value) single(value);
  }
  return read;
}

/** For an argument whose meaning comes from its position. */
export function single(argument: Argument | undefined): string {
  if (argument?.isOneOfMany) throw new Unknowable('it depends on the order in which the shell lists a pattern');
  return argument?.text ?? '';
}

/** An empty argument names no file. */
export function pathsIn(operands: Argument[]): string[] {
  return operands.map(({ text }) => text).filter(Boolean);
}

/** Where a path leads when a link at its end is followed. */
export function followed({ plan, cwd }: Call, path: string): string {
  return plan.disk.resolve(path, cwd, true);
}

/** Where a path leads when a link at its end is itself meant. */
export function unfollowed({ plan, cwd }: Call, path: string): string {
  return plan.disk.resolve(path, cwd, false);
}
