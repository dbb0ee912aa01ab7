import type { Environment } from '../../core/shell.js';
import type { Assignment, CommandLine, SimpleCommand, Word, WordPart } from '../syntax/command.js';
import { readFlags } from '../syntax/flags.js';
import { plainWord, textPart, wordOf } from '../syntax/word.js';
import { assignmentIn } from '../syntax/wrappers.js';
import { isSecretName } from './credentials.js';

/** Every value that the line gives each variable, wherever it does so. */
export type Variables = ReadonlyMap<string, Word[]>;

const MAX_READINGS = 32;
const DECLARERS = new Set(['export', 'declare', 'typeset', 'local', 'readonly']);
const READ_SYNTAX = { values: '-d -n -N -p -t -u -i' };

/** The variables that a command leaves set in its shell. */
export function lastingAssignments(command: SimpleCommand): Assignment[] {
  if (!command.name) return command.assignments;
  if (DECLARERS.has(command.program ?? '')) return command.args.flatMap((word) => assignmentIn(word) ?? []);
  if (command.program !== 'read') return [];
  const values = [wordOf([{ kind: 'output', text: '$(read)', commands: sourcesOfInput(command) }])];
  const names = readFlags(command.args, READ_SYNTAX).operands.map((word) => word.text);
  return (names.length > 0 ? names : ['REPLY']).map((name) => ({ name, values }));
}

function sourcesOfInput({ context: { input } }: SimpleCommand): SimpleCommand[] {
  const redirect = input.file ?? input.text;
  return redirect ? redirect.parts.flatMap((part) => ('commands' in part ? part.commands : [])) : input.pipedFrom;
}

export function variablesOf(line: CommandLine): Variables {
  const variables = new Map<string, Word[]>();
  for (const { name, values } of line.commands.flatMap(lastingAssignments)) {
    const areCounted = values.length > 1 && values.every((word) => /^\d+$/.test(word.text));
    const added = areCounted ? [wordOf([{ kind: 'number', text: '1' }])] : values;
    variables.set(name, [...(variables.get(name) ?? []), ...added]);
  }
  return variables;
}

/** What `xargs` or `find` hands to the command, as the output of whatever lists it. */
export function fedPart({ context: { fedBy } }: SimpleCommand): WordPart {
  const fromInput = fedBy?.program === 'xargs' || fedBy?.program === 'parallel';
  return { kind: 'output', text: '{}', commands: !fedBy ? [] : fromInput ? sourcesOfInput(fedBy) : [fedBy] };
}

/**
 * The words once for each combination of values that their variables can have. A variable stays as it is when its
 * value is unknown, secret, or would make too many combinations.
 */
export function readingsOf(
  words: Word[],
  command: SimpleCommand,
  variables: Variables,
  environment: Environment,
): Word[][] {
  const valuesOf = (name: string): Word[] => {
    if (command.context.fedBy && /^[\d@*]$/.test(name)) return [wordOf([fedPart(command)])];
    const inherited =
      isSecretName(name) || name === 'PWD' || !Object.hasOwn(environment, name) ? undefined : environment[name];
    return [...(variables.get(name) ?? []), ...(inherited === undefined ? [] : [plainWord(inherited)])];
  };
  let readings = [
    words.map((word) => wordOf(word.parts.map((part) => (part.kind === 'fed' ? fedPart(command) : part)))),
  ];
  const names = new Set(words.flatMap(variableNamesIn));
  for (const name of names) {
    const values = valuesOf(name);
    if (values.length === 0 || values.length * readings.length > MAX_READINGS) continue;
    const next = readings.flatMap((reading) =>
      values.map((value) => reading.flatMap((word) => filled(word, name, value))),
    );
    // Values that hold each other can double at every step.
    if (next.some((reading) => reading.some((word) => word.text.length > 10_000))) continue;
    readings = next;
    for (const inner of values.flatMap(variableNamesIn)) names.add(inner);
  }
  return readings;
}

function variableNamesIn(word: Word): string[] {
  return word.parts.flatMap((part) => (part.kind === 'variable' ? part.name : []));
}

function filled(word: Word, name: string, value: Word): Word[] {
  if (!variableNamesIn(word).includes(name)) return [word];
  const words: WordPart[][] = [[]];
  for (const part of word.parts) {
    const isIt = part.kind === 'variable' && part.name === name;
    if (!isIt) words.at(-1)?.push(part);
    else if (part.quoted) words.at(-1)?.push(...value.parts);
    else for (const piece of value.parts) appendSplit(words, piece);
  }
  return words.map(wordOf).filter(({ text }) => text !== '' || words.length === 1);
}

/** Outside quotes a value is split at blanks, and its globs are live. */
function appendSplit(words: WordPart[][], part: WordPart): void {
  if (part.kind !== 'text') words.at(-1)?.push(part);
  else {
    for (const text of part.text.split(/(\s+|[*?])/)) {
      if (/^\s/.test(text)) words.push([]);
      else words.at(-1)?.push(/^[*?]$/.test(text) ? { kind: 'glob', text } : textPart(text));
    }
  }
}
