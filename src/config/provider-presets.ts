export const WIRE_FORMATS = ['openai', 'anthropic', 'gemini', 'ollama'] as const;
export type WireFormat = (typeof WIRE_FORMATS)[number];

/** A cloud service that needs nothing but a key. `[providers.NAME]` overrides any part of it. */
export interface ProviderPreset {
  title: string;
  format: WireFormat;
  url: string;
  urlVariable: string;
  /** The first that is set counts, and `connect` saves under the first. */
  keyVariables: [string, ...string[]];
  /** Where a key is made. */
  keyPage: string;
  model: string;
  /** In tokens. Below the largest on offer, since every request pays for the whole history. */
  window: number;
}

export const PROVIDER_PRESETS: ReadonlyMap<string, ProviderPreset> = new Map(
  Object.entries<ProviderPreset>({
    gemini: {
      title: 'Gemini',
      format: 'gemini',
      url: 'https://generativelanguage.googleapis.com',
      urlVariable: 'GOOGLE_GEMINI_BASE_URL',
      keyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
      keyPage: 'https://aistudio.google.com/apikey',
      model: 'gemini-flash-latest',
      window: 200_000,
    },
    anthropic: {
      title: 'Anthropic',
      format: 'anthropic',
      url: 'https://api.anthropic.com',
      urlVariable: 'ANTHROPIC_BASE_URL',
      keyVariables: ['ANTHROPIC_API_KEY'],
      keyPage: 'https://platform.claude.com/settings/keys',
      model: 'claude-sonnet-5-6',
      window: 200_000,
    },
    openai: {
      title: 'OpenAI',
      format: 'openai',
      url: 'https://api.openai.com/v1',
      urlVariable: 'OPENAI_BASE_URL',
      keyVariables: ['OPENAI_API_KEY'],
      keyPage: 'https://platform.openai.com/api-keys',
      model: 'gpt-5.4-mini',
      window: 128_000,
    },
    openrouter: {
      title: 'OpenRouter',
      format: 'openai',
      url: 'https://openrouter.ai/api/v1',
      urlVariable: 'OPENROUTER_BASE_URL',
      keyVariables: ['OPENROUTER_API_KEY'],
      keyPage: 'https://openrouter.ai/settings/keys',
      model: 'openrouter/auto',
      window: 128_000,
    },
    mistral: {
      title: 'Mistral',
      format: 'openai',
      url: 'https://api.mistral.ai/v1',
      urlVariable: 'MISTRAL_BASE_URL',
      keyVariables: ['MISTRAL_API_KEY'],
      keyPage: 'https://console.mistral.ai/api-keys',
      model: 'mistral-medium-latest',
      window: 128_000,
    },
    nvidia: {
      title: 'NVIDIA',
      format: 'openai',
      url: 'https://integrate.api.nvidia.com/v1',
      urlVariable: 'NVIDIA_BASE_URL',
      keyVariables: ['NVIDIA_API_KEY'],
      keyPage: 'https://build.nvidia.com/settings/api-keys',
      model: 'openai/gpt-oss-20b',
      window: 32_768,
    },
    'ollama-cloud': {
      title: 'Ollama Cloud',
      format: 'ollama',
      url: 'https://ollama.com',
      urlVariable: 'OLLAMA_CLOUD_BASE_URL',
      keyVariables: ['OLLAMA_API_KEY'],
      keyPage: 'https://ollama.com/settings/keys',
      model: 'gpt-oss:120b',
      window: 65_536,
    },
  }),
);

/** The default for an entry of the user's own has a prefix, so that it can never be another service's variable. */
export function keyVariablesOf(provider: string, entry?: { key_variable?: string }): [string, ...string[]] {
  if (entry?.key_variable) return [entry.key_variable];
  return (
    PROVIDER_PRESETS.get(provider)?.keyVariables ?? [`PANEMATE_${provider.toUpperCase().replaceAll('-', '_')}_KEY`]
  );
}
