import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { currentEnvironment } from './environment.js';
import { configFolder, PRIVATE_FILE, PRIVATE_FOLDER } from './paths.js';
import { keyVariablesOf, PROVIDER_PRESETS } from './provider-presets.js';
import { loadSettings } from './settings.js';
import { readUserFile } from './user-file.js';

const VERSION = 1;
const secretsFile = z.object({ version: z.int().default(VERSION) }).catchall(z.string());

type Keys = Record<string, string>;

export interface FoundKey {
  value: string;
  variable: string;
  source: 'environment' | 'secrets.json';
}

/** The user's keys by variable name: those of secrets.json, with the environment's on top. */
export function loadSecrets(environment: Environment = currentEnvironment()): Keys {
  const stored = readStoredKeys(environment);
  const secrets: Keys = {};
  for (const name of [...providerKeyVariables(environment), ...Object.keys(stored)]) {
    const value = keyIn(environment, name) || keyIn(stored, name);
    if (value) secrets[name] = value;
  }
  return secrets;
}

/** Every value to withhold, a stored key that the environment overrides included. */
export function everyKey(environment: Environment): string[] {
  return [...Object.values(loadSecrets(environment)), ...Object.values(readStoredKeys(environment))];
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

export function storeKey(variable: string, value: string, environment: Environment): void {
  writeStoredKeys({ ...readStoredKeys(environment), [variable]: value }, environment);
}

/** Tells whether any of them was stored. */
export function removeKeys(variables: readonly string[], environment: Environment): boolean {
  const stored = Object.entries(readStoredKeys(environment));
  const kept = stored.filter(([name]) => !variables.includes(name));
  if (kept.length < stored.length) writeStoredKeys(Object.fromEntries(kept), environment);
  return kept.length < stored.length;
}

function keyIn(keys: Environment, name: string): string {
  const value = keys[name];
  return typeof value === 'string' ? value.trim() : '';
}

function providerKeyVariables(environment: Environment): string[] {
  const ofPresets = [...PROVIDER_PRESETS.values()].flatMap(({ keyVariables }) => keyVariables);
  try {
    const entries = Object.entries(loadSettings(environment).providers);
    return [...ofPresets, ...entries.flatMap(([name, entry]) => keyVariablesOf(name, entry))];
  } catch (error) {
    // Whoever needs the settings reports what is wrong with them.
    if (error instanceof Failure) return ofPresets;
    throw error;
  }
}

function readStoredKeys(environment: Environment): Keys {
  const path = secretsPath(environment);
  const text = readUserFile(path);
  if (!text?.trim()) return {};
  const { version, ...keys } = parseSecretsFile(text, path);
  if (version === VERSION) return keys;
  throw new Failure('failed', `${path} has version ${version}, and this panemate reads ${VERSION}. Update panemate.`);
}

function parseSecretsFile(text: string, path: string): z.output<typeof secretsFile> {
  try {
    return secretsFile.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the file, keys included.
    throw new Failure('failed', `${path} cannot be read as keys. Write it as JSON, such as {"GEMINI_API_KEY": "..."}.`);
  }
}

/** Whole or not at all. A link, as dotfile managers make, stays a link. */
function writeStoredKeys(keys: Keys, environment: Environment): void {
  const named = secretsPath(environment);
  const path = existsSync(named) ? realpathSync(named) : named;
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
    writeFileSync(draft, `${JSON.stringify({ version: VERSION, ...keys }, null, 2)}\n`, { mode: PRIVATE_FILE });
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    const cause = codeOf(error) ?? messageOf(error);
    throw new Failure('failed', `Cannot write ${named} (${cause}). Check its folder's permissions and free space.`);
  }
}
