import { join } from 'node:path';
import * as z from 'zod';
import { Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { currentEnvironment } from './environment.js';
import { configFolder } from './paths.js';
import { readUserFile } from './user-file.js';

/** The variables that hold the keys of model providers. */
const KEY_VARIABLES = ['GEMINI_API_KEY', 'GOOGLE_API_KEY', 'OLLAMA_API_KEY'];

const secretsFile = z.object({ version: z.literal(1).optional() }).catchall(z.string());

/** The user's keys by variable name: those of secrets.json, with the environment's on top. */
export function loadSecrets(environment: Environment = currentEnvironment()): Record<string, string> {
  const stored = readSecretsFile(join(configFolder(environment), 'secrets.json'));
  const secrets: Record<string, string> = {};
  for (const name of [...KEY_VARIABLES, ...Object.keys(stored)]) {
    const value = environment[name]?.trim() || stored[name]?.trim();
    if (value) secrets[name] = value;
  }
  return secrets;
}

function readSecretsFile(path: string): Record<string, string> {
  const text = readUserFile(path);
  if (!text?.trim()) return {};
  try {
    const { version: _, ...keys } = secretsFile.parse(JSON.parse(text));
    return keys;
  } catch {
    // The parser's own message would quote the file, keys included.
    throw new Failure('failed', `${path} cannot be read as keys. Write it as JSON, such as {"GEMINI_API_KEY": "..."}.`);
  }
}
