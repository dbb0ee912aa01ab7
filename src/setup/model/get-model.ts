import { Failure } from '../../core/failure.js';
import { describeModel, fullName } from '../../models/ollama/catalog.js';
import { chooseModel, DEFAULT_MODEL } from '../../models/ollama/choose.js';
import { modelMissing } from '../../models/ollama/faults.js';
import { UNKNOWN_HARDWARE } from '../../models/ollama/hardware.js';
import type { OllamaServer } from '../../models/ollama/server.js';
import { convertsSafetensors } from '../../models/ollama/version.js';
import { OFFLINE_REASON } from '../../outbound/outbound.js';
import type { SetupContext } from '../context.js';
import { Refused } from '../download/http-get.js';
import { listModelFiles } from './hub.js';
import { importedName, importModel } from './import-model.js';
import { runOllamaJob } from './ollama-job.js';

const DEFAULT_MODEL_SIZE = '2.5 GB';

/** Best first, and the default model at the top. Safetensors come after the same model's GGUF, for a mirror that lacks that. */
export const REPOSITORIES = [
  'unsloth/Qwen3-4B-Instruct-2507-GGUF',
  'Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF',
  'Qwen/Qwen2.5-Coder-1.5B-Instruct',
  'HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF',
  'HuggingFaceTB/SmolLM2-1.7B-Instruct',
  'HuggingFaceTB/SmolLM2-360M-Instruct-GGUF',
  'HuggingFaceTB/SmolLM2-360M-Instruct',
];

/** A firewall that drops packets would leave the pull waiting for minutes. */
const REGISTRY_ANSWER_MS = 30_000;

/** Offers to get the `named` model if it is missing, or the default if none is named and Ollama has no chat model. */
export async function ensureModel(
  server: OllamaServer,
  named: string | undefined,
  context: SetupContext,
): Promise<void> {
  const { settings, guide, signal } = context;
  const lack = await findLack(server, named, signal);
  if (!lack) return;
  if (settings.offline) {
    const cure = 'Turn it off for the download, or copy a model here and add it with `ollama create`.';
    throw new Failure(
      'failed',
      `The model ${named ?? DEFAULT_MODEL} is missing, and was not downloaded: ${OFFLINE_REASON}. ${cure}`,
    );
  }

  const { source, huggingface_model: chosen } = settings.download;
  const converts = await convertsSafetensors(server, signal);
  const importable = REPOSITORIES.filter((repository) => converts || repository.endsWith('-GGUF'));
  const repositories = (chosen ? [chosen] : importable).filter(
    (repository) => !named || importedName(repository) === fullName(named),
  );
  const usesHub = source !== 'ollama' && repositories.length > 0;
  // A repository that the user named, directly or by its imported name, is not in Ollama's registry.
  const usesRegistry = source !== 'huggingface' && !(usesHub && (chosen || named));
  if (!usesRegistry && !usesHub) throw modelMissing(named ?? DEFAULT_MODEL);

  const wanted = usesRegistry ? (named ?? DEFAULT_MODEL) : repositories[0];
  const size = named || (chosen && usesHub) ? '' : ` (${DEFAULT_MODEL_SIZE})`;
  const origin = usesRegistry ? "Ollama's registry" : 'Hugging Face';
  if (!(await guide.offer(`Download the model ${wanted}${size} from ${origin}?`))) throw lack;

  if (usesRegistry) {
    try {
      return guide.say(`${await pullModel(server, named ?? DEFAULT_MODEL, context)} is ready.`);
    } catch (error) {
      if (!(error instanceof Failure) || error.kind === 'unreachable') throw error;
      if (!usesHub) throw new Failure('failed', `${error.message} Check the model's name and the network.`);
      guide.say(`${error.message} Trying Hugging Face.`);
    }
  }
  guide.say(`${await importFirstServed(server, repositories, converts, context)} is ready.`);
}

async function findLack(
  server: OllamaServer,
  named: string | undefined,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  try {
    await (named ? describeModel(server, named, signal) : chooseModel(server, UNKNOWN_HARDWARE, signal));
    return undefined;
  } catch (error) {
    if (error instanceof Failure && error.kind === 'model_missing') return error;
    throw error;
  }
}

async function pullModel(server: OllamaServer, model: string, { guide, signal }: SetupContext): Promise<string> {
  const silent = new AbortController();
  const timer = setTimeout(
    () => silent.abort(new Failure('failed', "Ollama's registry does not answer.")),
    REGISTRY_ANSWER_MS,
  );
  try {
    const layers = new Map<string, { done: number; total: number }>();
    const steps = runOllamaJob(server, 'pull', { model }, AbortSignal.any([signal, silent.signal]));
    for await (const { status, bytes } of steps) {
      if (!bytes) {
        guide.progress(`${layers.size > 0 ? 'Checking' : 'Pulling'} ${model}`);
        continue;
      }
      clearTimeout(timer);
      // Ollama counts each layer by itself, and names it in the status. One bar shows them all.
      layers.set(status, bytes);
      const sum = (field: 'done' | 'total'): number => [...layers.values()].reduce((all, one) => all + one[field], 0);
      guide.progress(`Pulling ${model}`, { done: sum('done'), total: sum('total') });
    }
    return model;
  } finally {
    clearTimeout(timer);
  }
}

async function importFirstServed(
  server: OllamaServer,
  repositories: string[],
  converts: boolean,
  context: SetupContext,
): Promise<string> {
  const [repository = '', next] = repositories;
  try {
    return await importModel(server, repository, await listModelFiles(repository, converts, context), context);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    if (!next) {
      const cure = 'Set `download.huggingface_model` in config.toml to a GGUF repository that you can download.';
      throw new Failure('failed', `${error.message} ${cure}`);
    }
    const isSame = importedName(next) === importedName(repository);
    context.guide.say(`${error.message} Trying ${next}${isSame ? '' : ', a weaker model'}.`);
    return importFirstServed(server, repositories.slice(1), converts, context);
  }
}
