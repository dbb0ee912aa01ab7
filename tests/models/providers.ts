import { PROVIDER_PRESETS } from '../../src/config/provider-presets.js';
import { settingsSchema } from '../../src/config/settings-schema.js';
import { connectModel } from '../../src/models/connect.js';
import { testHome } from '../support/home.js';
import { nvidia, openRouter } from '../support/openai-variants.js';
import { anthropic } from '../support/scripted-anthropic.js';
import { gemini } from '../support/scripted-gemini.js';
import { ollamaCloud } from '../support/scripted-ollama-cloud.js';
import { openai } from '../support/scripted-openai.js';
import { KEY, scriptedService } from '../support/scripted-service.js';

const DIALECTS = { gemini, anthropic, openai, ollama: ollamaCloud };
const VARIANTS = { nvidia, openrouter: openRouter };

export const never = new AbortController().signal;
const parameters = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
export const tools = [{ name: 'run_command', description: 'Runs a command.', parameters }];
export const user = (content) => ({ role: 'user', content });
export const request = { system: 'Be brief.', messages: [user('hi')], tools };

/** Every preset, and an entry of the user's own in each format. `setUp` points it at a URL, with a key. */
export const PROVIDERS = [
  ...[...PROVIDER_PRESETS].map(([name, { format, urlVariable, keyVariables }]) => {
    return { name, format, setUp: (url) => ({ env: { [urlVariable]: url, [keyVariables[0]]: KEY } }) };
  }),
  ...Object.keys(DIALECTS).map((format) => {
    const entry = { format, model: 'team-model', key_variable: 'TEAM_KEY' };
    const name = `team-${format}`;
    return {
      name,
      format,
      setUp: (url) => ({ env: { TEAM_KEY: KEY }, settings: { providers: { [name]: { ...entry, url } } } }),
    };
  }),
].map((provider) => ({ ...provider, dialect: VARIANTS[provider.name] ?? DIALECTS[provider.format] }));

export function surroundingsOf({ env, settings = {}, files } = {}) {
  return { environment: { ...testHome(files).env, ...env }, settings: settingsSchema.parse(settings) };
}

/** That provider's model, and the scripted server behind it. */
export async function connected(provider, replies, { model: name, retries, variant, ...serverOptions } = {}) {
  const { dialect, setUp } = PROVIDERS.find(({ name }) => name === provider);
  const server = await scriptedService(variant ?? dialect, replies, serverOptions);
  const surroundings = { ...surroundingsOf(setUp(server.url)), retries };
  return { server, surroundings, model: await connectModel({ provider, model: name }, surroundings, never) };
}

/** All that one chat gave, with what it threw as `error`. */
export async function chat(model, sent = request, { signal = never, onEvent } = {}) {
  const events = [];
  let error: unknown;
  try {
    for await (const event of model.chat(sent, signal)) {
      events.push(event);
      onEvent?.(event);
    }
  } catch (thrown) {
    error = thrown;
  }
  const of = (type) => events.filter((event) => event.type === type);
  const joined = (type) => of(type).reduce((text, piece) => text + piece.text, '');
  return { error, of, text: joined('text'), thinking: joined('thinking'), end: of('end')[0] };
}

/** The history after a reply that called a tool. */
export function afterCall({ text, end }) {
  const calls = end.calls.map((call, index) => ({ ...call, id: `c${index}` }));
  const results = calls.map(({ id, name }) => ({ role: 'tool', callId: id, name, content: 'notes.txt' }));
  const reply = { role: 'assistant', content: text, calls, signature: end.signature };
  return { ...request, messages: [...request.messages, reply, ...results] };
}
