import { isNamedAsThinker } from './families.js';
import { notOllama } from './faults.js';
import type { OllamaServer } from './server.js';

/** An entry of /api/tags or /api/ps. */
export interface ListedModel {
  name: string;
  size?: number;
  details?: { family?: string; parameter_size?: string };
  remote_host?: string;
  size_vram?: number;
  context_length?: number;
  expires_at?: string;
}

export interface ModelFacts {
  name: string;
  family: string;
  canChat: boolean;
  canCallTools: boolean;
  canThink: boolean;
  canSee?: boolean;
  /** It ignores `think: false`, and its reasoning then arrives as the answer. */
  alwaysThinks?: boolean;
  /** Ollama renders its prompt itself, and takes messages in any order. */
  hasGoTemplate?: boolean;
  /** Its Go template lists tools, so Ollama's general parser reads its calls, and drops a broken one without a word. */
  hasToolTemplate?: boolean;
  /** Changes when the model is pulled or made anew. */
  revision?: string;
  /** The service that Ollama passes requests on to, for a cloud model. */
  cloudHost?: string;
  /** The server runs it from a file of its own. One that imitates Ollama, or passes requests on, names none. */
  hasWeights?: boolean;
  /** Its Modelfile sets `num_thread`. */
  hasOwnThreads?: boolean;
  contextLimit?: number;
  parameters?: number;
  cacheBytesPerToken?: number;
  /** Its layers differ in what they keep of each token. */
  hasMixedLayers?: boolean;
}

interface ShowReply {
  capabilities?: string[];
  details?: { family?: string };
  model_info?: Record<string, unknown>;
  remote_host?: string;
  template?: string;
  modelfile?: string;
  parameters?: string;
  modified_at?: string;
  thinking?: { values?: unknown[] };
}

/** Few models have more. */
const USUAL_KEY_VALUE_HEADS = 8;

export async function listModels(
  server: OllamaServer,
  which: 'installed' | 'loaded',
  signal: AbortSignal,
): Promise<ListedModel[]> {
  const path = which === 'installed' ? '/api/tags' : '/api/ps';
  const { models } = await server.facts<{ models?: ListedModel[] | null }>(path, undefined, signal);
  if (models !== null && !Array.isArray(models)) throw notOllama(server.address);
  return (models ?? []).filter((model) => typeof model?.name === 'string');
}

export async function describeModel(server: OllamaServer, name: string, signal: AbortSignal): Promise<ModelFacts> {
  const shown = await server.facts<ShowReply>('/api/show', { model: name }, signal);
  const info = shown.model_info ?? {};
  const architecture = String(info['general.architecture'] ?? shown.details?.family ?? '');
  const figure = (key: string): number | undefined => positive(info[`${architecture}.${key}`]);
  // Ollama shows a list, with a count for each layer, as null or as empty.
  const hasHeadList = typeof info[`${architecture}.attention.head_count_kv`] === 'object';
  // A server that only imitates Ollama may list none.
  const { capabilities = ['completion', 'tools'] } = shown;
  return {
    name,
    family: shown.details?.family || architecture,
    canChat: capabilities.includes('completion') || capabilities.includes('tools'),
    canCallTools: capabilities.includes('tools'),
    canThink: capabilities.includes('thinking'),
    canSee: capabilities.includes('vision'),
    alwaysThinks: capabilities.includes('thinking') && cannotStopThinking(name, shown),
    hasGoTemplate: /\{\{[^}]*\s\$?\.(?:Prompt|Messages)\b/.test(shown.template ?? ''),
    hasToolTemplate: /\{\{[^}]*\.Tools\b/.test(shown.template ?? ''),
    revision: shown.modified_at,
    hasWeights: /^FROM \/.*sha256-/m.test(shown.modelfile ?? ''),
    hasOwnThreads: /^num_thread\b/m.test(shown.parameters ?? ''),
    cloudHost: cloudHostOf({ name, remote_host: shown.remote_host }),
    contextLimit: figure('context_length'),
    parameters: positive(info['general.parameter_count']),
    cacheBytesPerToken: cacheBytesPerToken(figure, hasHeadList),
    hasMixedLayers: hasHeadList || figure('full_attention_interval') !== undefined,
  };
}

export function cloudHostOf({ name, remote_host }: ListedModel): string | undefined {
  if (remote_host) return URL.canParse(remote_host) ? new URL(remote_host).host : remote_host;
  return /:(?:[^/:]*-)?cloud$/i.test(name.trim()) ? 'ollama.com' : undefined;
}

/** Ollama ignores case, and reads a name without a tag as `:latest`. */
export function fullName(name: string): string {
  return (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
}

/** A recent server says so. With an older one the template shows it, or else the name. */
function cannotStopThinking(name: string, { thinking, template = '', model_info: info }: ShowReply): boolean {
  if (Array.isArray(thinking?.values))
    return thinking.values.length > 0 && thinking.values.every((value) => value === true);
  if (/no_think|enable_thinking/.test(template)) return false;
  const opensThinking =
    /assistant(?:\\n|\s)+<think>(?!(?:\\n|\s)*<\/think>)/.test(template) && !/\.Think\b/.test(template);
  return opensThinking || /thinking/i.test(String(info?.['general.finetune'])) || isNamedAsThinker(name);
}

/** Each layer with full attention keeps a key and a value, of 16-bit numbers, for each of its key-value heads. */
function cacheBytesPerToken(figure: (key: string) => number | undefined, hasHeadList: boolean): number | undefined {
  const heads = figure('attention.head_count') ?? Number.NaN;
  const keyValueHeads =
    figure('attention.head_count_kv') ?? (hasHeadList ? Math.min(heads, USUAL_KEY_VALUE_HEADS) : heads);
  const headWidth = figure('attention.key_length') ?? (figure('embedding_length') ?? 0) / heads;
  const layers = (figure('block_count') ?? 0) / (figure('full_attention_interval') ?? 1);
  return positive(layers * keyValueHeads * headWidth * 2 * 2);
}

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}
