export interface Sampling {
  temperature?: number;
  top_p?: number;
  top_k?: number;
  repeat_penalty?: number;
}

export interface Family {
  /** Matched against Ollama's name for the architecture, a space, and the model's name. */
  pattern: RegExp;
  /** How well it does at commands and tool calls for its size, as a factor. An estimate, for choosing a model. */
  merit: number;
  sampling: Sampling;
  thinkingSampling?: Sampling;
  /** The values of `think`, for a family that takes levels and not true or false. */
  thinkLevels?: { on: string; off: string };
  /** In parameters. A smaller model breaks its JSON, or recites its tools, and does better with code blocks. */
  writesCallsFrom: number;
}

/** A command repeats names and paths from the prompt exactly, which heat and Ollama's repeat penalty both spoil. */
const EXACT: Sampling = { temperature: 0.2, repeat_penalty: 1 };

const OTHER: Family = {
  pattern: /./,
  merit: 1,
  sampling: EXACT,
  thinkingSampling: { temperature: 0.6, top_p: 0.95 },
  writesCallsFrom: 6e9,
};

/** For a model that thinks at length before each answer, whatever its family. */
export const THINKER_MERIT = 0.3;

/** The first match counts. Figures other than EXACT are those that the makers advise. */
const FAMILIES: readonly (Omit<Family, 'writesCallsFrom'> & Partial<Family>)[] = [
  { pattern: /deepseek-r1|qwq/, merit: THINKER_MERIT, sampling: { temperature: 0.6, top_p: 0.95 } },
  {
    pattern: /^qwen3/,
    merit: 3,
    writesCallsFrom: 3e9,
    sampling: { temperature: 0.7, top_p: 0.8, top_k: 20, repeat_penalty: 1 },
    thinkingSampling: { temperature: 0.6, top_p: 0.95, top_k: 20, repeat_penalty: 1 },
  },
  {
    pattern: /^gpt-?oss/,
    merit: 2,
    sampling: { temperature: 1, top_p: 1, repeat_penalty: 1 },
    thinkLevels: { on: 'medium', off: 'low' },
  },
  {
    pattern: /^gemma4/,
    merit: 2,
    writesCallsFrom: 3e9,
    sampling: { temperature: 1, top_p: 0.95, top_k: 64, repeat_penalty: 1 },
  },
  { pattern: /^qwen2/, merit: 1.5, sampling: { ...EXACT, repeat_penalty: 1.05 } },
  { pattern: /^mistral3|devstral/, merit: 1.5, sampling: { ...EXACT, temperature: 0.15 } },
  { pattern: /smollm2/, merit: 0.7, sampling: EXACT },
];

/** In Ollama's library, these tags of qwen3 are the builds that always think. */
export function isNamedAsThinker(name: string): boolean {
  return /thinking|(?:^|\/)qwen3:(?:4b|30b|235b)(?:-a\d+b)?$/i.test(name);
}

export function familyOf(architecture: string, name: string): Family {
  const text = `${architecture} ${name}`.toLowerCase();
  return { writesCallsFrom: OTHER.writesCallsFrom, ...(FAMILIES.find(({ pattern }) => pattern.test(text)) ?? OTHER) };
}
