import { stateFolder } from '../../config/paths.js';
import type { Settings } from '../../config/settings-schema.js';
import { Failure } from '../../core/failure.js';
import type { ChatModel } from '../../core/model.js';
import type { Environment } from '../../core/shell.js';
import { lostCallsOf } from '../../store/lost-calls.js';
import { loadReadingSpeeds } from '../../store/reading-speeds.js';
import { runnerRecordOf } from '../../store/runners.js';
import { settledWindow } from '../../store/windows.js';
import { physicalCores } from '../../system/cores.js';
import { type ModelSurroundings, refuseIfOffline } from '../service.js';
import { parseOllamaHost } from './address.js';
import { cloudHostOf, describeModel, fullName, listModels, type ModelFacts } from './catalog.js';
import { type ChatChoices, OllamaModel, runnerKey } from './chat-model.js';
import { chooseModel, DEFAULT_MODEL } from './choose.js';
import { type Hardware, thisHardware, UNKNOWN_HARDWARE } from './hardware.js';
import { OllamaServer } from './server.js';
import { hasOneSlot, refuseIfTooOld } from './version.js';
import { sizeWindow } from './window.js';

const PANE_KEEP_ALIVE_MINUTES = 30;
/** Measured with 3 billion parameters of 4 bits on two cores: 20 ms for each character. */
const CORE_MS_EACH_BILLION = 13;
const CHARACTERS_A_TOKEN = 3;

export interface OllamaOptions extends ModelSurroundings {
  /** The flag, which beats `settings.model`. */
  model?: string;
  /** False turns off the text protocol and the recovery of calls written as text. */
  recover?: boolean;
  sampling?: ChatChoices['sampling'];
}

/** The server that OLLAMA_HOST names, unless `offline` rules it out. */
export function ownServer(settings: Settings): OllamaServer {
  const address = parseOllamaHost(settings.ollama.host);
  if (!address.isLocal) refuseIfOffline('Ollama', new URL(address.url).host, settings);
  return new OllamaServer(address);
}

export async function connectOllama(options: OllamaOptions, signal: AbortSignal): Promise<ChatModel> {
  const { settings, environment, model = settings.model, recover = true, sampling, retries } = options;
  const server = ownServer(settings);
  // Ollama would ask ollama.com about a cloud model.
  const cloudHost = model && cloudHostOf({ name: model });
  if (cloudHost) refuseIfOffline(model, cloudHost, settings);
  const hardware = server.address.isLocal ? thisHardware() : UNKNOWN_HARDWARE;
  const describing = model ? describeChatModel(server, model, signal) : chooseModel(server, hardware, signal);
  // Asked side by side, but an old server is named before anything that it says of a model.
  describing.catch(() => {});
  const version = await refuseIfTooOld(server, signal);
  const facts = await describing;
  const withinLimit = (tokens: number): number => Math.min(tokens, facts.contextLimit ?? tokens);
  const sized = withinLimit(sizeWindow(facts, hardware.memoryBytes));
  // The windows that version 0.1.0 saved for such models, under the name alone, are far too small.
  const windowKey = `${fullName(facts.name)}${facts.hasMixedLayers ? ' (mixed layers)' : ''}`;
  const window = withinLimit(
    settings.ollama.num_ctx ?? (await settledWindow(environment, server.address.url, windowKey, sized)),
  );
  let placed: Promise<boolean> | undefined;
  const isOnGpu = (): Promise<boolean> => (placed ??= runsOnGpu(server, facts, hardware, signal));
  const think = facts.canThink && (facts.alwaysThinks || (settings.ollama.think ?? (await isOnGpu())));
  const keepAliveMinutes = options.staysLoaded && !environment.OLLAMA_KEEP_ALIVE ? PANE_KEEP_ALIVE_MINUTES : undefined;
  const lostCalls = lostCallsOf(environment, [server.address.url, fullName(facts.name), facts.revision].join(' '));
  const { protocol, num_thread: threads } = settings.ollama;
  const isOnCores = server.address.isLocal && facts.hasWeights && !(await isOnGpu());
  return new OllamaModel(server, facts, {
    ...{ window, think, recover, protocol, lostCalls, sampling, keepAliveMinutes, retries, threads },
    sharesCores: isOnCores && !threads && !facts.hasOwnThreads,
    msEach: guessMsEach(facts, environment, isOnCores),
    record: runnerRecordOf(environment, runnerKey(server, facts)),
    hasOneSlot: hasOneSlot(version),
    loan: await options.loan,
  });
}

function guessMsEach(
  { name, parameters }: ModelFacts,
  environment: Environment,
  isOnCores = false,
): number | undefined {
  const measured = loadReadingSpeeds(stateFolder(environment))[name];
  if (measured) return 1000 / measured / CHARACTERS_A_TOKEN;
  return isOnCores && parameters ? (CORE_MS_EACH_BILLION * parameters) / 1e9 / physicalCores() : undefined;
}

async function describeChatModel(server: OllamaServer, name: string, signal: AbortSignal): Promise<ModelFacts> {
  const facts = await describeModel(server, name, signal);
  if (facts.canChat) return facts;
  throw new Failure('failed', `The model ${name} cannot chat.`, {
    cure: `Choose another with --model, or get one with \`ollama pull ${DEFAULT_MODEL}\`.`,
  });
}

/** Where Ollama has put a model is better evidence than this machine's devices, which its build may not use. */
async function runsOnGpu(
  server: OllamaServer,
  facts: ModelFacts,
  hardware: Hardware,
  signal: AbortSignal,
): Promise<boolean> {
  if (facts.cloudHost) return true;
  const loaded = await listModels(server, 'loaded', signal).catch(() => []);
  signal.throwIfAborted();
  const placed = loaded.find(({ name }) => fullName(name) === fullName(facts.name)) ?? loaded[0];
  return placed ? (placed.size_vram ?? 0) > (placed.size ?? 0) * 0.9 : hardware.hasGpu;
}
