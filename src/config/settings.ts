import { join } from 'node:path';
import { parse as parseToml, TomlError } from 'smol-toml';
import * as z from 'zod';
import { Failure } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { Environment } from '../core/shell.js';
import { configFolder } from './paths.js';
import { type Settings, settingsSchema } from './settings-schema.js';
import { readUserFile } from './user-file.js';

/** The variables that stand in for a key of config.toml. */
export const SETTING_VARIABLES: Readonly<Record<string, string>> = {
  model: 'PANEMATE_MODEL',
  provider: 'PANEMATE_PROVIDER',
  'ollama.host': 'OLLAMA_HOST',
  'download.source': 'PANEMATE_DOWNLOAD_SOURCE',
  'download.huggingface_model': 'PANEMATE_HUGGINGFACE_MODEL',
  'download.huggingface_url': 'HF_ENDPOINT',
};

type Table = Record<string, unknown>;

/** The defaults, under config.toml, under the environment. Flags are the caller's to lay on top. */
export function loadSettings(environment: Environment): Settings {
  const path = join(configFolder(environment), 'config.toml');
  const table: Table = validated(readTable(path), () => path);
  for (const [key, variable] of Object.entries(SETTING_VARIABLES)) {
    const value = environment[variable]?.trim();
    if (!value) continue;
    const [first = key, second] = key.split('.');
    table[first] = second ? { ...(table[first] as Table), [second]: value } : value;
  }
  return validated(table, (key) => SETTING_VARIABLES[key] ?? path);
}

function readTable(path: string): Table {
  try {
    return parseToml(readUserFile(path) ?? '');
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    throw new Failure('failed', `${path}, line ${error.line}: ${cause}. Correct that line, or remove it.`);
  }
}

function validated(table: Table, sourceOf: (key: string) => string): Settings {
  const parsed = settingsSchema.safeParse(table, { reportInput: true });
  if (parsed.success) return parsed.data;
  const lines = parsed.error.issues.map((issue) => `${sourceOf(issue.path.join('.'))}: ${describeIssue(issue)}`);
  throw new Failure('failed', lines.join('\n'));
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => describeUnknownKey([...issue.path, key].join('.'))).join(' ');
  }
  const found = `\`${issue.path.join('.')}\` cannot be ${JSON.stringify(issue.input)}.`;
  if (issue.code === 'invalid_value') return `${found} Use one of: ${issue.values.join(', ')}.`;
  return `${found} ${issue.message}.`;
}

function describeUnknownKey(key: string): string {
  const known = settingKeys().map(([name]) => name);
  const leafOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
  const sections = Object.keys(settingsSchema.shape);
  const guess = nearest(key, [...known, ...sections], 3) ?? known.find((name) => leafOf(name) === leafOf(key));
  return `there is no setting \`${key}\`. ${guess ? `Did you mean \`${guess}\`?` : 'Remove it.'}`;
}

/** Each dotted key with its schema. */
export function settingKeys(): [string, z.ZodType][] {
  return Object.entries<z.ZodType>(settingsSchema.shape).flatMap(([name, schema]): [string, z.ZodType][] => {
    const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema;
    if (!(inner instanceof z.ZodObject)) return [[name, schema]];
    return Object.entries<z.ZodType>(inner.shape).map(([key, field]) => [`${name}.${key}`, field]);
  });
}
