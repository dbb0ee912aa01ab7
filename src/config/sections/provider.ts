import * as z from 'zod';
import { WIRE_FORMATS } from '../provider-presets.js';

const name = (): z.ZodString => z.string().min(1);

/** The URL and the variable are checked on use: a message from here would quote a key pasted into either. */
const providerEntry = () =>
  z.strictObject({
    url: name().optional().describe('The base URL, such as `http://127.0.0.1:8080/v1`.'),
    key_variable: name().optional().describe('The variable, or the name in secrets.json, that holds the key.'),
    model: name().optional().describe('The model when none is named.'),
    format: z.enum(WIRE_FORMATS).optional().describe('The protocol. For a new entry the default is `openai`.'),
    window: z.int().min(2048).optional().describe("The model's window in tokens. For a new entry the default is 8192."),
    gets_secrets: z.boolean().optional().describe('Whether a server on loopback gets secrets as they are.'),
    vision: z.boolean().optional().describe('Whether its models take pictures. Unset, they are tried.'),
  });

const providerName = () => z.string().regex(/^(?!ollama$)[a-z][a-z\d-]*$/);
const NAMING = 'Name a provider with small letters, digits and hyphens, and set up Ollama itself under [ollama]';

export const providerSettings = {
  provider: () => name().optional().describe('Who serves `model`. Unset, it is Ollama.'),
  escalation: () =>
    z
      .strictObject({
        provider: name().default('gemini').describe('Who `above_my_paygrade` asks.'),
        model: name().optional().describe("The model that it asks. Unset, that provider's default."),
        route: z.boolean().default(false).describe('Offer a request that looks hard to that model, for one turn.'),
      })
      .prefault({}),
  fallback: () =>
    z
      .strictObject({
        provider: name().optional().describe('Who takes over when the main model fails. With only a model, Ollama.'),
        model: name().optional().describe('The model that takes over. With neither key, there is no fail-over.'),
      })
      .prefault({}),
  providers: () =>
    z
      .record(providerName(), providerEntry(), {
        error: (issue) => (issue.code === 'invalid_key' ? NAMING : undefined),
      })
      .default({})
      .describe(
        '`[providers.NAME]` adds a server or changes a preset: `url`, `key_variable`, `model`, `format`, `window`, `gets_secrets`, `vision`.',
      ),
};
