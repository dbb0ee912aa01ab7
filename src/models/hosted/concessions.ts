/** What to do differently when a server refuses a part of the request, by the words that it refuses it with. */
const CONCESSIONS = {
  /** Gemini 3, in OpenAI's format too, refuses a call that another model made, or that was read from text. */
  standInSignatures: /missing a .?thought_signature/i,
  /** A signature is void after a change of key, or of the history before it. */
  noSignatures: /signature|`(?:redacted_)?thinking`|reasoning_(?:details|content)/i,
  /** OpenAI's newer models take tools on this endpoint only with reasoning off. */
  noReasoning: /reasoning_effort/,
  noStreamOptions: /stream_options/,
  newTokenLimit: /max_completion_tokens.{0,3} instead/,
  shortReply: /max_?(?:completion_|output)?tokens.{0,60}(?:too large|maximum|less than)/i,
  /** Ollama, OpenRouter, llama.cpp without --jinja, vLLM without a tool parser, and Gemma on Gemini. */
  toolsAsText:
    /not support tools|support tool use|--jinja|enable-auto-tool-choice|(?:function|tool) calling is not (?:enabled|supported)/i,
};

export type Concession = keyof typeof CONCESSIONS;

export function concessionFor(status: number, body: string, made: ReadonlySet<Concession>): Concession | undefined {
  if (![400, 404, 422, 500].includes(status)) return undefined;
  return (Object.keys(CONCESSIONS) as Concession[]).find((name) => !made.has(name) && CONCESSIONS[name].test(body));
}
