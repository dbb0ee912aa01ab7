import { parse as parseToml, TomlError } from 'smol-toml';
import * as z from 'zod';
import { Failure } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { Environment } from '../core/shell.js';
import { readUserFile } from '../system/read-file.js';
import { defaultSettings } from './default-settings.js';
import { withoutPasteMarks } from './paste-marks.js';
import { settingsPath } from './paths.js';
import { repairValues, type Table, trimTexts } from './setting-repairs.js';
import { SETTING_NAMES, type Settings, schemaOf, settingKeys } from './settings-schema.js';

/** The variables that stand in for a key of config.toml. */
export const SETTING_VARIABLES: Readonly<Record<string, string>> = {
  model: 'PANEMATE_MODEL',
  provider: 'PANEMATE_PROVIDER',
  rehearse: 'PANEMATE_REHEARSE',
  'ollama.host': 'OLLAMA_HOST',
  'download.source': 'PANEMATE_DOWNLOAD_SOURCE',
  'download.huggingface_model': 'PANEMATE_HUGGINGFACE_MODEL',
  'download.huggingface_url': 'HF_ENDPOINT',
};

const FORMS: Readonly<Record<string, string>> = {
  array: 'a list, such as ["a", "b"]',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  object: 'a [section] with keys under it',
  record: 'a [section] with keys under it',
  string: 'text in quotes',
};

/** The defaults, under config.toml, under the environment. Flags are the caller's to lay on top. */
export function loadSettings(environment: Environment): Settings {
  const path = settingsPath(environment);
  const text = readUserFile(path);
  const table: Table = text ? validated(parseTable(text, path), () => path) : defaultSettings();
  for (const [key, variable] of Object.entries(SETTING_VARIABLES)) {
    const value = environment[variable]?.trim();
    if (!value) continue;
    const [first = key, second] = key.split('.');
    table[first] = second ? { ...(table[first] as Table), [second]: value } : value;
  }
  // The other variables may hold any text.
  return environment.PANEMATE_DOWNLOAD_SOURCE || environment.PANEMATE_REHEARSE
    ? validated(table, (key) => SETTING_VARIABLES[key] ?? path)
    : (table as Settings);
}

function parseTable(text: string, path: string): Table {
  try {
    return parseToml(withoutPasteMarks(text));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    throw new Failure('failed', `${path}, line ${error.line}: ${cause}.`, { cure: 'Correct that line, or remove it.' });
  }
}

function validated(table: Table, sourceOf: (key: string) => string): Settings {
  trimTexts(table);
  const schema = schemaOf(Object.keys(table));
  const asWritten = schema.safeParse(table, { reportInput: true, jitless: true });
  if (asWritten.success) return { ...defaultSettings(), ...asWritten.data };
  repairValues(table, asWritten.error.issues);
  const parsed = schema.safeParse(table, { reportInput: true, jitless: true });
  if (parsed.success) return { ...defaultSettings(), ...parsed.data };
  const faults = parsed.error.issues.flatMap((issue) =>
    describeIssue(issue).map(([problem, cure]) => [`${sourceOf(issue.path.join('.'))}: ${problem}`, cure]),
  );
  const [problem = '', cure] =
    faults.length === 1 ? faults.flat() : [faults.map((fault) => fault.join(' ')).join('\n')];
  throw new Failure('failed', problem, { cure });
}

type Fault = [problem: string, cure: string];

function describeIssue(issue: z.core.$ZodIssue): Fault[] {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => describeUnknownKey([...issue.path, key].join('.')));
  }
  const found = `\`${issue.path.join('.')}\` cannot be ${JSON.stringify(issue.input)}.`;
  if (issue.code === 'invalid_value') {
    const guess = typeof issue.input === 'string' ? nearest(issue.input, issue.values.map(String)) : undefined;
    return [[found, `${guess ? `Did you mean "${guess}"? ` : ''}Use one of: ${issue.values.join(', ')}.`]];
  }
  const form = issue.code === 'invalid_type' ? FORMS[issue.expected] : undefined;
  return [[found, `${form ? `Write it as ${form}` : issue.message}.`]];
}

function describeUnknownKey(key: string): Fault {
  const known = settingKeys().flatMap(([name, schema]) => {
    // The keys of an entry such as [providers.NAME].
    const inner = schema instanceof z.ZodDefault ? schema.unwrap() : schema;
    const entry = inner instanceof z.ZodRecord && key.startsWith(`${name}.`) ? inner.valueType : undefined;
    if (!(entry instanceof z.ZodObject)) return [name];
    return Object.keys(entry.shape).map((field) => `${key.slice(0, key.lastIndexOf('.'))}.${field}`);
  });
  const leafOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  const guess = nearest(key, [...known, ...SETTING_NAMES], 3) ?? known.find((name) => leafOf(name) === leafOf(key));
  return [`there is no setting \`${key}\`.`, guess ? `Did you mean \`${guess}\`?` : 'Remove it.'];
}
