import type { JsonSchema, RequestedCall, ToolSpec } from '../core/messages.js';
import type { CallProblem } from '../core/model.js';
import { ARGUMENT_ALIASES, aliasesOf, ENVELOPE, fold, WEIGHTY_ARGUMENTS } from './aliases.js';
import { coerce, type Decoder, describeType, fits } from './coerce.js';
import type { Draft } from './envelope.js';
import { type Fields, isFields, parseJson } from './json-value.js';
import { sizeOf } from './limits.js';
import { readWholeValue } from './value-reader.js';
import type { Vocabulary } from './vocabulary.js';

export type CheckedCall = { call: RequestedCall } | { problem: CallProblem };

export const CUT: CheckedCall = {
  problem: { kind: 'cut', message: 'Your tool call stopped before its end, so it was not run. Send it again, whole.' },
};

export const UNREADABLE: CheckedCall = {
  problem: {
    kind: 'unreadable',
    message:
      'Your tool call could not be read. Send it again as {"name": ..., "arguments": {...}} in valid JSON, ' +
      'with each quote inside a string escaped.',
  },
};

/** Makes a draft's name canonical and its arguments typed, or says what the model must correct. */
export function checkCall(draft: Draft, vocabulary: Vocabulary): CheckedCall {
  const tool = typeof draft.name === 'string' ? vocabulary.find(draft.name)?.tool : undefined;
  if (!tool) return unknownTool(draft.name, vocabulary.tools);
  const decode = (text: string): unknown => {
    const value = parseJson(text) ?? readWholeValue(text, vocabulary);
    sizeOf(value);
    return value;
  };
  const given = fieldsOf(draft, tool.parameters, decode);
  const args = given ? typedArguments(given, tool.parameters, decode) : 'the arguments could not be read';
  return typeof args === 'string' ? badArguments(tool, args) : { call: { name: tool.name, args } };
}

/** The same check with no repair. */
export function checkRawCall({ name, args }: Draft, tools: readonly ToolSpec[]): CheckedCall {
  const tool = tools.find((candidate) => candidate.name === name);
  if (!tool) return unknownTool(name, tools);
  const given = args ?? {};
  const isValid = isFields(given) && fits(given, tool.parameters);
  return isValid ? { call: { name: tool.name, args: given } } : badArguments(tool, 'the arguments do not fit');
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 60));
}

function unknownTool(name: unknown, tools: readonly ToolSpec[]): CheckedCall {
  const fault = typeof name === 'string' && name ? `There is no tool named ${quoted(name)}` : 'The call names no tool';
  const cure = tools.length > 0 ? `use one of ${tools.map((tool) => tool.name).join(', ')}` : 'answer in plain text';
  // A small model often takes a program for a tool.
  const mayBeProgram =
    /^[a-z][a-z\d-]{1,19}$/.test(String(name ?? '')) && tools.some((tool) => tool.name === 'run_command');
  const hint = mayBeProgram ? ` To run a program, call run_command with {"command": "${name} ..."}.` : '';
  return {
    problem: {
      kind: 'unknown_tool',
      message: `${fault}; ${cure}.${hint}`,
      ...(typeof name === 'string' && { tool: name }),
    },
  };
}

function badArguments({ name, parameters }: ToolSpec, fault: string): CheckedCall {
  const shape = Object.entries(parameters.properties ?? {})
    .map(([key, schema]) => `${key}${parameters.required?.includes(key) ? '' : '?'}: ${describeType(schema)}`)
    .join(', ');
  return { problem: { kind: 'bad_arguments', message: `In your call of ${name}, ${fault}; it takes {${shape}}.` } };
}

/** The arguments as named fields, out of whatever strings and wrappers they came in. */
function fieldsOf({ args, unnamed = [] }: Draft, schema: JsonSchema, decode: Decoder): Fields | undefined {
  const keys = Object.keys(schema.properties ?? {});
  let value: unknown = args ?? {};
  for (let layers = 0; layers < 6; layers++) {
    if (typeof value === 'string') {
      const encoded = encodedIn(value.trim(), keys);
      if (encoded === undefined) return soleArgument(value, schema);
      value = decode(encoded);
    } else if (Array.isArray(value) && value.length <= 1) value = value[0] ?? {};
    else if (isFields(value)) {
      const inner = wrappedIn(value, keys);
      if (inner === undefined) break;
      value = inner;
    }
  }
  if (!isFields(value) || unnamed.length > keys.length) return undefined;
  const named = value;
  const placed = unnamed.map((item, index) => [keys[index] ?? '', item] as const);
  return placed.some(([key]) => key in named) ? undefined : { ...Object.fromEntries(placed), ...named };
}

/** The JSON that a text holds or starts. Undefined when it is the plain value of an argument. */
function encodedIn(text: string, keys: string[]): string | undefined {
  if (text === '' || keys.includes(/^\w+(?= ?[=:])/.exec(text)?.[0] ?? '')) return `{${text}}`;
  if (text.startsWith('```')) return text.replace(/^```\w*|```$/g, '');
  const startsValue = /^("?\{\s*(\\*["'}]|\w+\s*:|\w*$)|\[\s*["{]|"")/.test(text);
  return startsValue || typeof parseJson(text) === 'string' ? text : undefined;
}

function soleArgument(text: string, { required = [], properties = {} }: JsonSchema): Fields | undefined {
  const [key, ...others] = required.length > 0 ? required : Object.keys(properties);
  return key !== undefined && others.length === 0 ? { [key]: text } : undefined;
}

/** The real arguments, when `value` is a second envelope or a filled-in copy of the schema. */
function wrappedIn(value: Fields, keys: string[]): unknown {
  const present = Object.keys(value);
  if (keys.length === 0 || present.some((key) => keys.includes(key))) return undefined;
  const wrapper = [...ENVELOPE.arguments, 'properties'].find((key) => key in value);
  const isAlone = present.every((key) => key === wrapper || ['name', 'type', 'required'].includes(key));
  return wrapper !== undefined && isAlone ? value[wrapper] : undefined;
}

/** The arguments under their own names and types, or what is wrong with them. */
function typedArguments(given: Fields, schema: JsonSchema, decode: Decoder): Fields | string {
  const { properties, required = [] } = schema;
  const isOpen = !properties || ('additionalProperties' in schema && schema.additionalProperties !== false);
  const args = new Map<string, unknown>();
  for (const [written, value] of Object.entries(given)) {
    const key = ownKey(written, Object.keys(properties ?? {}), given);
    const property = key === undefined ? undefined : properties?.[key];
    if (key === undefined || property === undefined) {
      if (isOpen) args.set(written, value);
      else if (changesMeaning(written, value)) return `there is no argument ${quoted(written)}`;
      continue;
    }
    const typed = coerce(key === 'command' && !fits(value, property) ? commandOf(value) : value, property, decode);
    const isAbsent = value === null || (typed === undefined && /^(null|none|)$/i.test(textOf(value)));
    if (isAbsent && !required.includes(key)) continue;
    if (typed === undefined) return `"${key}" must be ${describeType(property)}`;
    if (args.has(key) && args.get(key) !== typed) return `"${key}" is given twice`;
    args.set(key, typed);
  }
  // One of several may be empty, such as the new text of an edit. A call's only argument may not.
  const missing = required.find((key) => !args.has(key) || (required.length === 1 && textOf(args.get(key)) === ''));
  return missing === undefined ? Object.fromEntries(args) : `"${missing}" is missing`;
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value.trim() : JSON.stringify(value);
}

function ownKey(written: string, keys: string[], given: Fields): string | undefined {
  if (keys.includes(written)) return written;
  const free = keys.filter((key) => !Object.hasOwn(given, key));
  const matches = (name: string): boolean => fold(name) === fold(written);
  return free.find(matches) ?? free.find((key) => aliasesOf(ARGUMENT_ALIASES, key).some(matches));
}

/** A key that is no word is the tail of a command whose quotes were misread. */
function changesMeaning(key: string, value: unknown): boolean {
  if (!/^[\p{L}_][\p{L}\d_ -]*$/u.test(key)) return true;
  const isEmpty = /^(null|false|\.?|\[\]|\{\})$/.test(textOf(value) ?? '');
  return !isEmpty && WEIGHTY_ARGUMENTS.some((name) => fold(name) === fold(key));
}

/** A command given as a list of words, where the line that it stands for is beyond doubt. */
function commandOf(value: unknown): unknown {
  if (!Array.isArray(value) || !value.every((word) => typeof word === 'string')) return value;
  const [program = '', flag = '', script] = value;
  if (value.length === 3 && /^(\/bin\/)?(ba|z)?sh$/.test(program) && /^-l?c$/.test(flag)) return script;
  // Without a flag, the list might as well be several commands.
  const isPlain = value.every((word) => /^[\w./:=,@%+-]+$/.test(word)) && value.some((word) => word.startsWith('-'));
  return isPlain ? value.join(' ') : value;
}
