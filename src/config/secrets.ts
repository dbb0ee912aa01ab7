import { join } from 'node:path';
import * as z from 'zod';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { Environment } from '../core/shell.js';
import { withLock } from '../system/lock.js';
import { readUserFile } from '../system/read-file.js';
import { writeWhole } from '../system/write-file.js';
import { currentEnvironment } from './environment.js';
import { withoutPasteMarks } from './paste-marks.js';
import { configFolder } from './paths.js';
import { keyVariablesOf, PROVIDER_PRESETS } from './provider-presets.js';
import { loadSettings } from './settings.js';
import type { Settings } from './settings-schema.js';
import { hasComments, parseUserJson, withoutComments } from './user-json.js';

const VERSION = 1;
const EXAMPLE = '{"GEMINI_API_KEY": "..."}';

type Keys = Record<string, string>;

export interface FoundKey {
  value: string;
  variable: string;
  source: 'environment' | 'secrets.json';
}

/** The user's keys by variable name: those of secrets.json, with the environment's on top. */
export function loadSecrets(environment: Environment = currentEnvironment()): Keys {
  return keysOver(readStoredKeys(environment), environment);
}

function keysOver(stored: Keys, environment: Environment, settings?: Settings): Keys {
  const secrets: Keys = {};
  for (const name of [...providerKeyVariables(environment, settings), ...Object.keys(stored)]) {
    const value = keyIn(environment, name) || keyIn(stored, name);
    if (value) secrets[name] = value;
  }
  return secrets;
}

/** Every value to withhold, a stored key that the environment overrides included. */
export function everyKey(environment: Environment, settings?: Settings): string[] {
  const stored = readStoredKeys(environment);
  return [...Object.values(keysOver(stored, environment, settings)), ...Object.values(stored)];
}

/** Any of the variables in the environment beats any of them in secrets.json. */
export function findKey(variables: readonly string[], environment: Environment): FoundKey | undefined {
  const among = (keys: Environment, source: FoundKey['source']): FoundKey | undefined =>
    variables.map((variable) => ({ variable, source, value: keyIn(keys, variable) })).find(({ value }) => value);
  return among(environment, 'environment') ?? among(readStoredKeys(environment), 'secrets.json');
}

export function secretsPath(environment: Environment): string {
  return join(configFolder(environment), 'secrets.json');
}

export async function storeKey(variable: string, value: string, environment: Environment): Promise<void> {
  await changeStoredKeys(environment, (stored) => ({ ...stored, [variable]: value }));
}

/** Tells whether any of them was stored. */
export async function removeKeys(variables: readonly string[], environment: Environment): Promise<boolean> {
  if (!Object.keys(readStoredKeys(environment)).some((name) => variables.includes(name))) return false;
  await changeStoredKeys(environment, (stored) =>
    Object.fromEntries(Object.entries(stored).filter(([name]) => !variables.includes(name))),
  );
  return true;
}

function keyIn(keys: Environment, name: string): string {
  const value = keys[name];
  return typeof value === 'string' ? value.trim() : '';
}

function providerKeyVariables(environment: Environment, settings?: Settings): string[] {
  const ofPresets = [...PROVIDER_PRESETS.values()].flatMap(({ keyVariables }) => keyVariables);
  try {
    const entries = Object.entries((settings ?? loadSettings(environment)).providers);
    return [...ofPresets, ...entries.flatMap(([name, entry]) => keyVariablesOf(name, entry))];
  } catch (error) {
    // Whoever needs the settings reports what is wrong with them.
    if (error instanceof Failure) return ofPresets;
    throw error;
  }
}

/** The name in secrets.json that looks like a slip for one of these variables. */
export function misspeltKeyName(variables: readonly string[], environment: Environment): string | undefined {
  const stored = Object.keys(readStoredKeys(environment));
  const known = stored.length > 0 ? providerKeyVariables(environment) : [];
  const unknown = stored.filter((name) => !known.includes(name));
  return variables.map((variable) => nearest(variable, unknown)).find(Boolean);
}

function readStoredKeys(environment: Environment): Keys {
  const path = secretsPath(environment);
  const text = storedText(path);
  const json = text && withoutComments(text);
  if (!json.trim()) return {};
  const content = z.record(z.string(), z.unknown()).safeParse(parseUserJson(json, path, EXAMPLE));
  if (!content.success)
    throw new Failure('failed', `${path} cannot be read as keys.`, { cure: `Write it as ${EXAMPLE}.` });
  const { version = VERSION, ...keys } = content.data;
  if (Number(version) !== VERSION) {
    throw new Failure('failed', `${path} has version ${Number(version)}, and this panemate reads ${VERSION}.`, {
      cure: 'Update panemate.',
    });
  }
  const entries = Object.entries(keys).map(([name, value]) => {
    if (typeof value === 'string') return [name.trim(), value];
    throw new Failure('failed', `${path}: \`${name}\` must be text in quotes, as in ${EXAMPLE}.`);
  });
  return Object.fromEntries(entries);
}

function storedText(path: string): string {
  return withoutPasteMarks(readUserFile(path) ?? '');
}

async function changeStoredKeys(environment: Environment, change: (stored: Keys) => Keys): Promise<void> {
  const path = secretsPath(environment);
  try {
    await withLock(configFolder(environment), 'secrets.json', () => {
      const keys = change(readStoredKeys(environment));
      if (hasComments(storedText(path))) {
        throw new Failure('failed', `${path} has comments, which saving would lose.`, {
          cure: 'Edit it yourself, or remove them.',
        });
      }
      return writeWhole(path, `${JSON.stringify({ version: VERSION, ...keys }, null, 2)}\n`, { isPrivate: true });
    });
  } catch (error) {
    if (error instanceof Failure) throw error;
    const cause = codeOf(error) ?? messageOf(error);
    throw new Failure('failed', `Cannot write ${path} (${cause}).`, {
      cure: `Check its folder's permissions and free space.`,
    });
  }
}
