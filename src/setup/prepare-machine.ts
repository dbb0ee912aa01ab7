import { resolveChoice } from '../models/connect.js';
import { ownServer } from '../models/ollama/connect.js';
import type { OllamaServer } from '../models/ollama/server.js';
import { refuseIfTooOld } from '../models/ollama/version.js';
import type { SetupContext } from './context.js';
import { ensureModel } from './model/get-model.js';
import type { Needs } from './needs.js';
import { installProgram } from './programs/install-program.js';
import { findInstalled } from './programs/program-path.js';
import { findOllama, isStopped, startOllama } from './start-ollama.js';

/** Offers whatever is needed and missing. It says nothing when nothing is, and throws when an offer is declined. */
export async function prepareMachine(needs: Needs, given: SetupContext): Promise<void> {
  if (needs.tmux) await ensureTmux(given);
  if (!needs.ollama) return;
  const { provider, model } = resolveChoice({ model: needs.model }, given.settings);
  if (provider !== 'ollama') return;
  const context = { ...given, settings: { ...given.settings, model } };
  const server = ownServer(context.settings);
  await ensureOllama(server, context);
  await ensureModel(server, model, context);
}

export async function ensureTmux(context: SetupContext): Promise<void> {
  if (!findInstalled('tmux', context.environment)) await installProgram('tmux', context);
}

export async function ensureOllama(server: OllamaServer, context: SetupContext): Promise<void> {
  if (await isStopped(server, context.signal)) {
    await startOllama(findOllama(context.environment) ?? (await installProgram('ollama', context)), server, context);
  }
  await refuseIfTooOld(server, context.signal);
}
