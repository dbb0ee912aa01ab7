import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { parseOllamaHost } from '../../src/models/ollama/address.js';
import { OllamaServer } from '../../src/models/ollama/server.js';
import { ensureModel } from '../../src/setup/model/get-model.js';
import { importedName } from '../../src/setup/model/import-model.js';
import { startOllama } from '../../src/setup/start-ollama.js';
import { isRunning } from '../../src/system/process-table.js';
import { freePort } from './loopback.js';
import { ROOT, which } from './programs.js';
import { setupContext } from './setup.js';

const REPOSITORY = 'HuggingFaceTB/SmolLM2-135M-Instruct';
const STORES = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'panemate-tests/models');

/**
 * The real Ollama on a loopback port, with SmolLM2-135M as its only model. It ends with the test. Name the test's
 * file `real-model*.test.ts`, and guard it with `missing('ollama')`. The store of models is shared: leave it as it is.
 */
export async function realOllama() {
  const store = join(STORES, importerVersion());
  if (!existsSync(store)) await fillStore(store);
  const { server } = await serveStore(store);
  return { url: server.address.url, model: importedName(REPOSITORY) };
}

/** A change to the import code makes a new store, so that no test passes on what older code imported. */
function importerVersion() {
  const folder = join(ROOT, 'src/setup/model');
  const hash = createHash('sha256');
  for (const name of readdirSync(folder).sort()) hash.update(readFileSync(join(folder, name)));
  return hash.digest('hex').slice(0, 16);
}

async function fillStore(store) {
  mkdirSync(STORES, { recursive: true });
  const unfinished = mkdtempSync(`${store}-`);
  onTestFinished(() => rmSync(unfinished, { recursive: true, force: true }));
  const { server, context } = await serveStore(unfinished);
  await ensureModel(server, undefined, context);
  try {
    renameSync(unfinished, store);
  } catch (error) {
    // Another worker may have finished first.
    if (!existsSync(store)) throw error;
  }
  for (const older of readdirSync(STORES).filter((name) => !name.startsWith(basename(store)))) {
    rmSync(join(STORES, older), { recursive: true, force: true });
  }
}

async function serveStore(store) {
  const proxies = Object.entries(process.env).filter(([name]) => /^(https?|no)_proxy$/i.test(name));
  const context = setupContext({
    env: { ...Object.fromEntries(proxies), OLLAMA_MODELS: store, OLLAMA_NOPRUNE: '1' },
    // An undefined address means the default.
    download: { source: 'huggingface', huggingface_model: REPOSITORY, huggingface_url: process.env.HF_ENDPOINT },
  });
  const server = new OllamaServer(parseOllamaHost(`127.0.0.1:${await freePort()}`));
  const pid = await startOllama(which('ollama'), server, context);
  onTestFinished(async () => {
    // The whole group, since the model runs in a child of the server.
    process.kill(-pid, 'SIGKILL');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });
  return { server, context };
}
