import type { ShellFacts } from '../../core/shell.js';
import { type Argument, type Mend, type Stage, stagesAfter, type Trap } from './stage.js';
import type { Wish } from './wish.js';

/** A test, action or operator of `find`, with its values. Those of `-exec` end with the `;` or `+`, if there is one. */
export interface Term {
  name: string;
  values: Argument[];
}

export interface FindLine {
  stage: Stage;
  /** With any `-L` or `-H` before them. */
  starts: Argument[];
  terms: Term[];
}

export type FindTrap = (
  find: FindLine,
  wish: Wish,
  facts: ShellFacts,
) => (Partial<Pick<FindLine, 'starts' | 'terms'>> & Omit<Mend, 'words'> & { suffix?: string }) | undefined;

export const RUNS = /^-(?:exec|ok)(?:dir)?$/;
export const ACTS = /^-(?:exec|execdir|ok|okdir|delete|f?print[0f]?|f?ls|quit|prune)$/;
export const READS_FILES = /^(?:z?cat|wc|(?:md5|sha\d+)sum|cksum|[ef]?grep|sed|awk|head|tail|gzip|gunzip|sort|cut)$/;
export const NAMES = /^-i?name$/;
export const OR = /^-or?$/;

const TAKES_VALUE =
  /^-(?:i?l?name|i?path|i?wholename|i?regex|regextype|x?type|size|[acmB](?:time|min)|[ac]?newer\w*|perm|user|group|[ug]id|(?:max|min)depth|printf|fprint0?|fls|links|inum|samefile|fstype|used)$/;

export function term(name: string, ...values: string[]): Term {
  return { name, values: values.map((raw) => ({ raw, value: raw })) };
}

export function argumentOf({ values }: Term): string {
  return values[0]?.value ?? '';
}

export function readFind(stage: Stage): FindLine | undefined {
  if (stage.program !== 'find') return undefined;
  const { args } = stage;
  const first = args.findIndex(({ value }) => /^(?:[(!]$|-(?![HLPE]$))/.test(value));
  const terms: Term[] = [];
  for (let index = first < 0 ? args.length : first; index < args.length; ) {
    const { value: name } = args[index++] as Argument;
    const isEnd = ({ value }: Argument, at: number): boolean =>
      at >= index && (value === ';' || (value === '+' && at > index));
    const end = RUNS.test(name) ? args.findIndex(isEnd) + 1 || args.length : index + Number(TAKES_VALUE.test(name));
    // A word that this does not know may be another's value, so that no edit is safe.
    if (end > args.length || !/^(?:-\w+|[()!,])$/.test(name)) return undefined;
    terms.push({ name, values: args.slice(index, end) });
    index = end;
  }
  return { stage, starts: first < 0 ? args : args.slice(0, first), terms };
}

export function onFind(trap: FindTrap): Trap {
  return (stage, wish, facts) => {
    const find = readFind(stage);
    const found = find && trap(find, wish, facts);
    if (!find || !found) return undefined;
    const { starts = find.starts, terms = find.terms, suffix, ...rest } = found;
    const written = terms.flatMap(({ name, values }) => [
      name.replace(/^[()]$/, '\\$&'),
      ...values.map(({ raw }) => raw),
    ]);
    return { words: ['find', ...starts.map(({ raw }) => raw), ...written, ...(suffix ? [suffix] : [])], ...rest };
  };
}

/** Whether an `-o` stands outside all brackets, so that a new term would bind to one side only. */
export function hasLooseOr(terms: Term[]): boolean {
  let depth = 0;
  return terms.some(({ name }) => {
    depth += Number(name === '(') - Number(name === ')');
    return depth === 0 && OR.test(name);
  });
}

/** With a test after the options, which must come first. */
export function withTest(terms: Term[], test: Term): Term[] {
  const options = terms.filter(({ name }) => /^-(?:max|min)depth$/.test(name));
  const rest = terms.filter((one) => !options.includes(one));
  return [...options, test, ...(hasLooseOr(rest) ? [term('('), ...rest, term(')')] : rest)];
}

/** What `find` or `xargs` runs on each batch of files, without the `{}` and the end mark. */
export function batchOf(stage: Stage): string {
  const run = readFind(stage)?.terms.find(({ name }) => RUNS.test(name))?.values;
  const words = (run ?? (stage.program === 'xargs' ? stage.args : [])).map(({ value }) => value);
  return words.filter((word) => !/^(?:\{\}|[;+]|-0|-r)$/.test(word)).join(' ');
}

/** Actions and later stages that only describe the files, so that another way to show them loses nothing. */
export function onlyDescribes({ terms, stage }: FindLine): boolean {
  const isListing = ({ name, values }: Term): boolean =>
    /^-(?:printf?|ls)$/.test(name) || (name === '-exec' && /^(?:ls|wc|du|stat)$/.test(values[0]?.value ?? ''));
  const actions = terms.filter(({ name }) => ACTS.test(name));
  const first = terms.indexOf(actions[0] as Term);
  const isTail = first < 0 || terms.slice(first).every((one) => isListing(one) || OR.test(one.name));
  return (
    isTail &&
    !hasLooseOr(first < 0 ? terms : terms.slice(0, first)) &&
    stagesAfter(stage).every(({ program }) => /^(?:sort|head)$/.test(program))
  );
}

export function testsOf({ terms }: FindLine): Term[] {
  const first = terms.findIndex(({ name }) => ACTS.test(name));
  return first < 0 ? terms : terms.slice(0, first);
}
