import { Failure } from '../../core/failure.js';
import { cloudHostOf, describeModel, type ListedModel, listModels, type ModelFacts } from './catalog.js';
import { familyOf, isNamedAsThinker, THINKER_MERIT } from './families.js';
import { GIB, type Hardware } from './hardware.js';
import type { OllamaServer } from './server.js';

/** The best at tool calls among models that answer in good time on a laptop's CPU. It does not stop to think. */
export const DEFAULT_MODEL = 'qwen3:4b-instruct';

export const NOT_FOR_CHAT = /embed|bert\b|rerank|minilm|\bbge-/i;
/** Ollama lists these as chat models, but they continue text, classify it or read it from pictures. */
const NOT_AN_ASSISTANT = /[:-](?:base|text)\b|guard|shield|\bocr\b|starcoder|moondream|llava/i;
/** Past about 9B parameters at 4 bits, a CPU keeps the user waiting too long. */
export const CPU_MAX_BYTES = 6 * GIB;

/** The best installed chat model. One that supports tools beats any that does not. */
export async function chooseModel(server: OllamaServer, hardware: Hardware, signal: AbortSignal): Promise<ModelFacts> {
  const installed = await listModels(server, 'installed', signal);
  const ranked = rankModels(installed, hardware);
  const usable: ModelFacts[] = [];
  let fault: unknown;
  // The first is nearly always the one, so the others are only asked about when it is not.
  for (const group of [ranked.slice(0, 1), ranked.slice(1)]) {
    for (const shown of await Promise.allSettled(group.map(({ name }) => describeModel(server, name, signal)))) {
      if (shown.status === 'rejected') fault ??= shown.reason;
      else if (shown.value.canChat && !shown.value.cloudHost) usable.push(shown.value);
    }
    signal.throwIfAborted();
    if (usable.length === 1 && usable[0]?.canCallTools && !usable[0].alwaysThinks) return usable[0];
  }
  const factsOf = (name: string): ModelFacts | undefined => usable.find((model) => model.name === name);
  const described = rankModels(installed, hardware, (name) => factsOf(name)?.alwaysThinks === true).flatMap(
    ({ name }) => factsOf(name) ?? [],
  );
  const best = described.find((model) => model.canCallTools) ?? described[0];
  if (best) return best;
  throw (
    fault ??
    new Failure('model_missing', 'Ollama has no local chat model.', {
      cure: `Get one with \`ollama pull ${DEFAULT_MODEL}\`.`,
    })
  );
}

/** Best first: the ablest of those that suit the hardware, then the others from the smallest. */
export function rankModels(
  models: readonly ListedModel[],
  hardware: Hardware,
  alwaysThinks = isNamedAsThinker,
): ListedModel[] {
  const room = Math.min(hardware.memoryBytes * 0.6, hardware.hasGpu ? Number.POSITIVE_INFINITY : CPU_MAX_BYTES);
  const score = (model: ListedModel): number => {
    if (NOT_AN_ASSISTANT.test(model.name)) return -Number.MAX_SAFE_INTEGER;
    const size = model.size ?? 0;
    const merit = alwaysThinks(model.name) ? THINKER_MERIT : familyOf(model.details?.family ?? '', model.name).merit;
    return size > room ? -size : parametersOf(model) * merit;
  };
  return models
    .filter((model) => !cloudHostOf(model) && !NOT_FOR_CHAT.test(`${model.name} ${model.details?.family}`))
    .sort((a, b) => score(b) - score(a) || (a.name < b.name ? -1 : 1));
}

function parametersOf({ details, size = 0 }: ListedModel): number {
  const [, count, unit] = /^([\d.]+)([MB])$/.exec(details?.parameter_size ?? '') ?? [];
  return count ? Number(count) * (unit === 'B' ? 1e9 : 1e6) : size * 1.6;
}
