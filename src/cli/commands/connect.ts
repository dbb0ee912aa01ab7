import { createInterface } from 'node:readline';
import { currentEnvironment } from '../../config/environment.js';
import { loadSettings } from '../../config/settings.js';
import { Failure } from '../../core/failure.js';
import { forgetKey, keyPrompt, saveKey, serviceForKey } from '../../models/keys.js';
import { MAX_KEY_LENGTH } from '../../models/service.js';
import { printable } from '../../privacy/control-characters.js';
import { EXIT } from '../exit-status.js';

export async function connect(provider: string, flags: { remove?: boolean }): Promise<number> {
  const environment = currentEnvironment();
  const surroundings = { settings: loadSettings(environment), environment };
  const service = serviceForKey(provider, surroundings);
  const say = (message: string): number => {
    process.stdout.write(`${printable(message)}\n`);
    return EXIT.done;
  };
  if (flags.remove) return say(await forgetKey(service, surroundings));
  const given = await (process.stdin.isTTY ? readHidden(keyPrompt(service)) : readPipe());
  if (given === undefined) return EXIT.interrupted;
  const key = given.trim();
  if (!key) throw new Failure('usage', 'No key was given, so nothing was saved. Type it at the prompt, or pipe it in.');
  return say(await saveKey(service, key, surroundings));
}

/** Undefined after Ctrl-C. */
function readHidden(prompt: string): Promise<string | undefined> {
  // With no output, readline turns the terminal's echo off and adds none of its own.
  const lines = createInterface({ input: process.stdin, terminal: true, historySize: 0 });
  process.stderr.write(`${prompt} `);
  return new Promise<string | undefined>((resolve) => {
    lines.on('line', resolve);
    lines.on('SIGINT', () => resolve(undefined));
    lines.on('close', () => resolve(''));
  }).finally(() => {
    lines.close();
    process.stderr.write('\n');
  });
}

async function readPipe(): Promise<string> {
  let text = '';
  for await (const part of process.stdin.setEncoding('utf8')) {
    text += part;
    if (text.length > 2 * MAX_KEY_LENGTH) break;
  }
  return text;
}
