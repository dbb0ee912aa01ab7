import { type Command, forEachChild, parse, type SyntaxNode, type Word } from 'unbash';
import type { ShellFacts } from '../../core/shell.js';
import type { Wish } from './wish.js';

export interface Argument {
  /** As written, with its quotes. */
  raw: string;
  value: string;
}

/** One program of a pipeline, as written: unlike a `SimpleCommand`, it can be edited and put back. */
export interface Stage {
  program: string;
  args: Argument[];
  previous?: Stage;
  next?: Stage;
  /** It is what `find -exec` or `xargs` runs. */
  isInner?: boolean;
  start: number;
  end: number;
}

export interface Mend {
  /** In place of the program and its arguments. */
  words: string[];
  /** For the user: what was wrong. */
  why: string;
  /** The mended command may reach more files than the model's. It is never applied to one that changes any. */
  isWider?: boolean;
  /** The words also take the place of the later stages. */
  endsPipeline?: boolean;
}

export type Trap = (stage: Stage, wish: Wish, facts: ShellFacts) => Mend | undefined;

/** None for a line with a syntax error. */
export function stagesOf(line: string): Stage[] {
  const stages: Stage[] = [];
  const script = parse(line);
  function add(command: SyntaxNode, previous?: Stage): Stage | undefined {
    const [stage, inner] = command.type === 'Command' ? stageOf(command) : [];
    if (stage) stages.push(Object.assign(stage, { previous }));
    if (inner) stages.push(Object.defineProperty(inner, 'next', { get: () => stage?.next }));
    if (previous) previous.next = stage ?? { program: '', args: [], start: 0, end: 0 };
    forEachChild(command, visit);
    return stage;
  }
  function visit(node: SyntaxNode): void {
    // The positions inside escaped backticks are those of another text.
    if (node.type === 'Script' && node.source !== undefined) return;
    if (node.type === 'Pipeline') node.commands.reduce<Stage | undefined>((before, one) => add(one, before), undefined);
    else add(node);
  }
  if (!script.errors?.length) visit(script);
  return stages;
}

function stageOf({ name, args, redirects }: Command): [Stage, inner?: Stage] | [] {
  const words = args.filter((word) => word.type === 'Word');
  const end = words.at(-1)?.end ?? name?.end ?? 0;
  if (!name || words.length < args.length || redirects.some(({ pos }) => pos > name.pos && pos < end)) return [];
  const [from, to] = innerRange(
    name.text,
    words.map(({ value }) => value),
  );
  const [program, ...rest] = words.slice(from, to);
  return [stageFrom(name, words), program && { ...stageFrom(program, rest), isInner: true }];
}

function stageFrom(name: Word, args: Word[]): Stage {
  const end = (args.at(-1) ?? name).end;
  return { program: name.text, args: args.map(({ text, value }) => ({ raw: text, value })), start: name.pos, end };
}

/** Where, among its arguments, the command stands that `find` or `xargs` runs. */
export function innerRange(program: string, values: string[]): [from: number, to: number] {
  const isProgram = (value: string, index: number): boolean =>
    !value.startsWith('-') && !/^-[ILnPsdEa]$/.test(values[index - 1] ?? '');
  const from =
    program === 'xargs' ? values.findIndex(isProgram) : values.findIndex((_, index) => values[index - 1] === '-exec');
  const to =
    program === 'xargs' ? values.length : values.findIndex((value, index) => index > from && /^[;+]$/.test(value));
  return /^(?:find|xargs)$/.test(program) && from >= 0 && to >= 0 ? [from, to] : [values.length, values.length];
}

export function wordsOf({ program, args }: Stage): string[] {
  return [program, ...args.map(({ raw }) => raw)];
}

/** `letters` are short flags, any of which counts, and `long` matches a long one without its dashes. */
export function hasFlag({ args }: Stage, letters: string, long = /^$/): boolean {
  return args.some(({ value }) =>
    value.startsWith('--')
      ? long.test(value.slice(2))
      : [...(/^-([a-zA-Z\d]+)/.exec(value)?.[1] ?? '')].some((letter) => letters.includes(letter)),
  );
}

export function withFlag(stage: Stage, flag: string, why: string): Mend {
  return { words: wordsOf(stage).toSpliced(1, 0, flag), why };
}

export function withArgument(stage: Stage, old: Argument, raw: string, why: string): Mend {
  return { words: wordsOf(stage).with(stage.args.indexOf(old) + 1, raw), why };
}

/** Without flags. A flag's value in a word of its own is among them. */
export function operandsOf({ args }: Stage): Argument[] {
  return args.filter(({ value }) => !/^-./.test(value));
}

export function stagesBefore({ previous }: Stage): Stage[] {
  return previous ? [...stagesBefore(previous), previous] : [];
}

export function stagesAfter({ next }: Stage): Stage[] {
  return next ? [next, ...stagesAfter(next)] : [];
}

/** For bash, zsh and fish alike. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
