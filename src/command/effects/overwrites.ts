import { posix } from 'node:path';
import { homeFolder } from '../../config/paths.js';
import { grouped } from '../../core/quantities.js';
import type { ShellFacts } from '../../core/shell.js';
import { namesInFolder, statsAt, targetStats } from '../../system/names.js';
import { callOf } from '../risk/call.js';
import { fitsWildcard } from '../risk/glob.js';
import { firstSite } from '../risk/site.js';
import { lastingAssignments } from '../risk/variables.js';
import type { SimpleCommand, Word, WordPart } from '../syntax/command.js';
import { parseCommandLine } from '../syntax/parse.js';
import { CONVERTERS } from './converters.js';
import { expand, isFolder } from './expand.js';
import { FolderTracker } from './folders.js';
import { startsOf } from './programs.js';

type Values = Readonly<Record<string, string>>;

/** In place of what is known only as the line runs. */
const UNKNOWN = '\0';
const MAX_ROUNDS = 5000;
const MAX_ENTRIES = 5000;
const MAX_NAMED = 3;

/** A card's warning when the line converts onto files that exist. Runs no part of it. */
export function overwriteWarning(command: string, facts: ShellFacts): string | undefined {
  const { commands } = parseCommandLine(facts.program === 'fish' ? fromFish(command) : command, facts.aliases);
  if (!commands.some(({ program = '' }) => CONVERTERS.has(program))) return undefined;
  const tracker = new FolderTracker(facts);
  const [sure, unsure] = [new Set<string>(), new Set<string>()];
  const home = homeFolder(facts.environment);
  /** The variables' values, once for each round of the loops so far. */
  let rounds: Values[] = [{}];

  for (const each of commands.filter(({ context }) => !context.remote)) {
    const [folder = facts.cwd] = tracker.foldersOf(each);
    const read = (words: Word[], values: Values): string[] =>
      words.flatMap((word) => textsOf(word, { ...facts.environment, ...values }, folder, home));
    if (each.program === 'cd') tracker.follow(each, [callOf('cd', each.args, each, firstSite())]);
    for (const { name, values: words } of lastingAssignments(each)) {
      // A second loop over the same variable starts afresh.
      if (!words.some(({ text }) => text.includes('$')))
        rounds = [...new Map(rounds.map(({ [name]: _, ...others }) => [JSON.stringify(others), others])).values()];
      const next = rounds.flatMap((values) => read(words, values).map((text) => ({ ...values, [name]: text })));
      rounds =
        next.length === 0 || next.length > MAX_ROUNDS ? rounds.map((values) => ({ ...values, [name]: UNKNOWN })) : next;
    }
    const written = rounds.flatMap((values) => writtenBy(each, (words) => read(words, values), folder));
    for (const name of new Set(written)) {
      const isSure = !/[\0*]/.test(name);
      for (const path of isSure ? [posix.resolve(folder, name)] : fitting(name, each, folder))
        if (targetStats(path)?.isFile()) (isSure ? sure : unsure).add(posix.relative(facts.cwd, path));
    }
  }
  const names = [...(sure.size > 0 ? sure : unsure)];
  const rest = names.length > MAX_NAMED ? ` and ${grouped(names.length - MAX_NAMED)} more` : '';
  return (
    names[0] && `It ${sure.size > 0 ? 'overwrites' : 'may overwrite'} ${names.slice(0, MAX_NAMED).join(', ')}${rest}.`
  );
}

/** Its loops and substitutions as bash has them. */
function fromFish(command: string): string {
  return command
    .replace(/\bfor \w+ in [^;\n]*[;\n](?!\s*do\b)/g, '$& do ')
    .replace(/[;\n]\s*end\b/g, '; done')
    .replace(/(?<=[\s/])\((?=[a-z]+ )/g, '$$(');
}

/** A converter's own outputs, and the ways in which a line puts its result in place. */
function writtenBy(
  { program = '', args, redirects, context }: SimpleCommand,
  read: (words: Word[]) => string[],
  folder: string,
): string[] {
  const redirected = read(redirects.filter(({ effect }) => effect === 'overwrite').map(({ target }) => target));
  if (program === 'tee') return read(args);
  if (program !== 'mv' && program !== 'cp') {
    // A word that is wholly unknown is taken for a file.
    const isFedLast =
      context.fedBy?.program === 'xargs' && !args.some(({ parts }) => parts.some(({ kind }) => kind === 'fed'));
    const texts = [...read(args), ...(isFedLast && context.wrappers.at(-1) === context.fedBy ? [UNKNOWN] : [])].map(
      (text) => (text.endsWith(UNKNOWN) && !text.startsWith('-') ? `${text}.any` : text),
    );
    const outputs = CONVERTERS.get(program)?.(texts) ?? [];
    return [...redirected, ...outputs.map((name) => name.replace(`${UNKNOWN}.any`, UNKNOWN))];
  }
  const texts = read(args);
  const [target = '', ...sources] = texts.filter((text) => !text.startsWith('-')).reverse();
  if (texts.some((text) => /^-\w*[ni]|^--no-clobber/.test(text))) return [];
  return isFolder(posix.resolve(folder, target))
    ? sources.map((name) => `${target}/${posix.basename(name)}`)
    : [target];
}

function textsOf(word: Word, values: Partial<Values>, folder: string, home: string): string[] {
  const parts = word.parts.map(
    (part): WordPart =>
      ['text', 'glob', 'tilde'].includes(part.kind)
        ? part
        : { kind: 'text', text: expansionOf(part, values, folder, home) },
  );
  const text = parts.map((part) => (part.kind === 'tilde' ? home : part.text)).join('');
  if (text.includes(UNKNOWN) || !parts.some(({ kind }) => kind === 'glob')) return [text];
  const { paths, unknownIn } = expand({ text, parts }, folder, home);
  if (unknownIn) return [text.replace(/\*\*.*\*|\*+/, UNKNOWN)];
  return text.startsWith('/') ? paths : paths.map((path) => posix.relative(folder, path));
}

/** It follows the usual ways to make one name from another: `${f%.*}`, `${f##*\/}`, `${f/png/jpg}` and `basename`. */
function expansionOf(part: WordPart, values: Partial<Values>, folder: string, home: string): string {
  if (part.kind === 'variable') return part.name === 'PWD' ? folder : (values[part.name] ?? UNKNOWN);
  if (part.kind === 'output') {
    const [{ program, args = [] } = {}] = part.commands.slice(-1);
    const [path = UNKNOWN, ending] = args
      .flatMap((word) => textsOf(word, values, folder, home))
      .filter((text) => text !== '--');
    if (path.includes(UNKNOWN)) return UNKNOWN;
    return program === 'basename'
      ? posix.basename(path, ending)
      : program === 'dirname'
        ? posix.dirname(path)
        : UNKNOWN;
  }
  const [, name = '', operator, pattern = ''] = /^\$\{(\w+)(%%?|##?|\/)([^$[\]'"\\]*)\}$/.exec(part.text) ?? [];
  const value = values[name];
  if (value === undefined || value.includes(UNKNOWN)) return UNKNOWN;
  if (operator === '/') {
    const [old = '', fresh = ''] = pattern.split('/');
    return /^$|[*?%#]/.test(old) ? UNKNOWN : value.replace(old, () => fresh);
  }
  const cuts = Array.from({ length: value.length + 1 }, (_, at) => at);
  const fromEnd = operator === '%' || operator === '%%';
  const cut = (operator === '%' || operator === '##' ? cuts.reverse() : cuts).find((at) =>
    fitsWildcard(pattern, fromEnd ? value.slice(at) : value.slice(0, at)),
  );
  return cut === undefined ? value : fromEnd ? value.slice(0, cut) : value.slice(cut);
}

/** The files that a name with gaps could stand for. What `find` or a pipe fills in may lie in any folder below. */
function fitting(name: string, { context }: SimpleCommand, folder: string): string[] {
  const { fedBy } = context;
  const pattern = name.replaceAll(UNKNOWN, '*');
  if (!name.startsWith(UNKNOWN)) {
    const parent = posix.resolve(folder, posix.dirname(pattern.replace(/\*.*/s, 'x')));
    const names = namesInFolder(parent).filter((each) => fitsWildcard(posix.basename(pattern), each));
    return names.map((each) => posix.join(parent, each));
  }
  const isFound = fedBy?.program === 'find';
  // `{}` alone is one of the files that find was told to look for.
  const sought =
    isFound && name === UNKNOWN && fedBy.args.find((_, at) => /^-i?name$/.test(fedBy.args[at - 1]?.text ?? ''));
  const wanted = posix.basename(sought ? sought.text : pattern).toLowerCase();
  const paths = isFound ? startsOf(fedBy.args).map(({ text }) => posix.resolve(folder, text)) : [folder];
  for (const path of paths) {
    if (paths.length > MAX_ENTRIES) break;
    const names = statsAt(path)?.isDirectory() ? namesInFolder(path).slice(0, MAX_ENTRIES) : [];
    paths.push(...names.filter((each) => !/^\.|^node_modules$/.test(each)).map((each) => posix.join(path, each)));
  }
  return paths.filter((path) => fitsWildcard(wanted, posix.basename(path).toLowerCase()));
}
