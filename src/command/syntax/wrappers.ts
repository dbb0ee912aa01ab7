import type { Assignment, Context, SimpleCommand, Word } from './command.js';
import { namesIn, readFlags } from './flags.js';
import { plainWord, withPlaceholder, wordFrom } from './word.js';
import { LEADING_VALUES, SHELLS, WRAPPERS, type Wrapper } from './wrapper-table.js';

/** What a wrapper runs: words as they are, or words that a shell reads again. */
export interface Wrapped {
  words: Word[];
  isScript?: boolean;
  assignments?: Assignment[];
  feeds?: boolean;
  /** Stands for each thing fed, such as `{}`. */
  placeholder?: string;
  sameShell?: boolean;
  context?: Pick<Context, 'remote' | 'elsewhere' | 'inLoop'>;
}

export interface Unwrapping {
  /** The wrapper's own arguments. */
  own: Word[];
  runs: Wrapped[];
}

const FISH_SCRIPTS = '-c --command -C --init-command';
const SUBCOMMAND_WRAPPERS = new Set([...WRAPPERS.keys()].flatMap((key) => /^\S+(?= )/.exec(key) ?? []));

export function unwrap(command: SimpleCommand): Unwrapping | undefined {
  const { program = '', args } = command;
  if (SHELLS.has(program)) return unwrapShell(command);
  if (program === 'find' || program === 'gfind') return unwrapActions(args, '-exec -execdir -ok -okdir');
  if (program === 'fd' || program === 'fdfind')
    return unwrapActions(withActionApart(args), '-x -X --exec --exec-batch');
  if (program === 'trap' && args.length > 1 && !args[0]?.text.startsWith('-')) {
    return { own: args.slice(1), runs: [{ words: args.slice(0, 1), isScript: true }] };
  }
  let key = program;
  let rest = args;
  for (let depth = 0; depth < 2 && SUBCOMMAND_WRAPPERS.has(program) && !WRAPPERS.has(key); depth++) {
    const { operands } = readFlags(rest, { values: LEADING_VALUES, stopAtOperand: true });
    key += ` ${operands[0]?.text}`;
    rest = operands.slice(1);
  }
  const wrapper = WRAPPERS.get(key);
  const wrapped = wrapper && wrappedBy(wrapper, rest, command);
  return wrapped && { own: args.filter((word) => !wrapped.taken.has(word)), runs: [wrapped.run] };
}

function wrappedBy(
  wrapper: Wrapper,
  args: Word[],
  command: SimpleCommand,
): { run: Wrapped; taken: Set<Word> } | undefined {
  const syntax = { ...wrapper, stopAtOperand: !wrapper.onlyScript };
  const read = readFlags(args, syntax);
  if (read.has(wrapper.inert ?? '')) return undefined;
  // ssh, kubectl and flock take more flags after their own operand.
  const after = wrapper.skip ? readFlags(read.operands.slice(wrapper.skip), syntax) : read;
  const operands = wrapper.onlyScript ? [] : after.operands;
  const firstWord = operands.findIndex((word) => !(wrapper.assigns && /^(\w+=|-$)/.test(word.text)));
  const words = firstWord < 0 ? [] : operands.slice(firstWord);
  const assignments = operands.slice(0, Math.max(firstWord, 0)).flatMap((word) => assignmentIn(word) ?? []);
  const script = [...new Set([read, after])].flatMap((flags) => flags.valuesOf(wrapper.scriptFlags ?? ''));
  const typed = command.program === 'ssh' && words.length === 0 ? scriptOnInput(command) : [];
  const implied = command.program === 'xargs' && words.length === 0 ? [plainWord('echo')] : [];
  const all = [...script, ...typed, ...implied, ...words];
  if (all.length === 0) return undefined;
  const run: Wrapped = {
    words: all,
    isScript: wrapper.joins || script.length > 0,
    assignments,
    feeds: wrapper.feeds,
    placeholder: wrapper.feeds ? read.valuesOf('-I -J -i --replace')[0]?.value || '{}' : undefined,
    sameShell: wrapper.sameShell,
    context: { remote: wrapper.remote, elsewhere: read.has(wrapper.moves ?? ''), inLoop: wrapper.repeats },
  };
  return { run, taken: new Set([...operands, ...script]) };
}

export function assignmentIn(word: Word): Assignment | undefined {
  const match = /^(\w+)\+?=/.exec(word.text);
  return match ? { name: match[1] as string, values: [wordFrom(word, match[0].length)] } : undefined;
}

function unwrapShell(command: SimpleCommand): Unwrapping | undefined {
  const read = readFlags(command.args, { values: '-o -O --rcfile --init-file', stopAtOperand: true });
  if (read.has('-n --version --help')) return undefined;
  const readsInput = read.operands.length === 0 || read.has('-s');
  const words = read.has('-c --command') ? read.operands.slice(0, 1) : readsInput ? scriptOnInput(command) : [];
  if (words.length === 0) return undefined;
  // fish runs the script of every `-c`.
  const more =
    command.program === 'fish' ? readFlags(read.operands, { values: FISH_SCRIPTS }).valuesOf(FISH_SCRIPTS) : [];
  const runs = [words, ...more.map((word) => [word])].map((script) => ({ words: script, isScript: true }));
  return { own: command.args.filter((word) => word !== words[0]), runs };
}

/** A heredoc, or what a plain `echo` pipes in. */
function scriptOnInput({ context: { input } }: SimpleCommand): Word[] {
  if (input.text) return [input.text];
  const [source, ...others] = input.pipedFrom;
  const isPlain = source?.program === 'echo' && source.args.every((word) => !/^-|\\/.test(word.text));
  return isPlain && others.length === 0 && !input.file ? source.args : [];
}

/** fd also takes `-Hx rm`, `-xrm` and `--exec=rm`. */
function withActionApart(args: Word[]): Word[] {
  const action = /^(-[HIusigFalLp01q]*[xX]|--exec(-batch)?(=|$))/;
  const at = args.findIndex(({ text }) => action.test(text));
  const word = args[at];
  if (!word) return args;
  const rest = wordFrom(word, action.exec(word.text)?.[0].length ?? 0);
  return args.toSpliced(at, 1, plainWord('-x'), ...(rest.text ? [rest] : []));
}

function unwrapActions(args: Word[], actionNames: string): Unwrapping | undefined {
  const actions = namesIn(actionNames);
  const own: Word[] = [];
  const runs: Wrapped[] = [];
  let open: Wrapped | undefined;
  for (const word of args) {
    const ends = word.value === ';' || (word.value === '+' && open?.words.at(-1)?.text === '{}');
    if (open && ends) open = undefined;
    else if (open) open.words.push(withPlaceholder(word, '{}'));
    else {
      own.push(word);
      if (!actions.includes(word.text)) continue;
      const context = { inLoop: true, elsewhere: word.text.endsWith('dir') };
      open = { words: [], feeds: true, placeholder: '{}', context };
      runs.push(open);
    }
  }
  return runs.length > 0 ? { own, runs } : undefined;
}
