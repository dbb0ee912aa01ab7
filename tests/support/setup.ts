import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { settingsSchema } from '../../src/config/settings-schema.js';
import { scratchFolder, testHome } from './home.js';

/** Nothing listens here, so no test can reach a real download site by a default. */
const NOWHERE = 'http://127.0.0.1:1';

/** A context for a step of set-up, with a user who gives one answer to every offer. `told` holds what they saw. */
export function setupContext({ accepts = true, env = {}, download = {}, ...settings } = {}) {
  const told = [];
  const guide = {
    say: (message) => void told.push(message),
    offer: async (question) => told.push(question) && accepts,
    progress() {},
  };
  const { home, env: homeEnv } = testHome();
  return {
    settings: settingsSchema.parse({
      ollama: { host: NOWHERE },
      download: { huggingface_url: NOWHERE, ollama_release_url: NOWHERE, ...download },
      ...settings,
    }),
    environment: { ...homeEnv, ...env },
    signal: new AbortController().signal,
    guide,
    told,
    home,
  };
}

/** A folder of shell scripts, to stand as the whole PATH. The scripts themselves can use the system's programs. */
export function programFolder(scripts) {
  const files = Object.entries(scripts).map(([name, body]) => [name, `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`]);
  const folder = scratchFolder(Object.fromEntries(files));
  for (const [name] of files) chmodSync(join(folder, name), 0o755);
  return folder;
}
