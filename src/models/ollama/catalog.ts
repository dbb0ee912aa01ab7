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
}

export interface ModelFacts {
  name: string;
  family: string;
  canChat: boolean;
  canCallTools: boolean;
  canThink: boolean;
  /** Its Go template lists tools, so Ollama's general parser reads its calls, and drops a broken one without a word. */
  hasToolTemplate?: boolean;
  /** Changes when the model is pulled or made anew. */
  revision?: string;
  /** The service that Ollama passes requests on to, for a cloud model. */
  cloudHost?: string;
  contextLimit?: number;
  parameters?: number;
  cacheBytesPerToken?: number;
}

interface ShowReply {
  capabilities?: string[];
  details?: { family?: string };
  model_info?: Record<string, unknown>;
  remote_host?: string;
  template?: string;
  modified_at?: string;
}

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
  // A server that only imitates Ollama may list none.
  const { capabilities = ['completion', 'tools'] } = shown;
  return {
    name,
    family: shown.details?.family || architecture,
    canChat: capabilities.includes('completion') || capabilities.includes('tools'),
    canCallTools: capabilities.includes('tools'),
    canThink: capabilities.includes('thinking'),
    hasToolTemplate: /\{\{[^}]*\.Tools\b/.test(shown.template ?? ''),
    revision: shown.modified_at,
    cloudHost: cloudHostOf({ name, remote_host: shown.remote_host }),
    contextLimit: figure('context_length'),
    parameters: positive(info['general.parameter_count']),
    cacheBytesPerToken: cacheBytesPerToken(figure),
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

/** Each layer keeps a key and a value, of 16-bit numbers, for each of its key-value heads. */
function cacheBytesPerToken(figure: (key: string) => number | undefined): number | undefined {
  const heads = figure('attention.head_count') ?? Number.NaN;
  const headWidth = figure('attention.key_length') ?? (figure('embedding_length') ?? 0) / heads;
  return positive((figure('block_count') ?? 0) * (figure('attention.head_count_kv') ?? heads) * headWidth * 2 * 2);
}

function positive(value: unknown): number | undefined {
  return typeof value === 'number' && value > 0 ? value : undefined;
}
