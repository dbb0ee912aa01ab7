import { parseOllamaHost } from '../models/ollama/address.js';
import { OllamaServer } from '../models/ollama/server.js';
import type { SetupContext } from './context.js';
import { ensureModel } from './model/get-model.js';
import type { Needs } from './needs.js';
import { installProgram } from './programs/install-program.js';
import { findProgram } from './programs/program-path.js';
import { findOllama, isStopped, startOllama } from './start-ollama.js';

/** Offers whatever is needed and missing. It says nothing when nothing is, and throws when an offer is declined. */
export async function prepareMachine(needs: Needs, given: SetupContext): Promise<void> {
  const context = { ...given, settings: { ...given.settings, model: needs.model ?? given.settings.model } };
  const { environment, settings, signal } = context;
  if (needs.tmux && !findProgram('tmux', environment)) await installProgram('tmux', context);
  if (!needs.ollama) return;
  const server = new OllamaServer(parseOllamaHost(settings.ollama.host));
  if (await isStopped(server, signal)) {
    await startOllama(findOllama(environment) ?? (await installProgram('ollama', context)), server, context);
  }
  await ensureModel(server, settings.model, context);
}
