import { expect, test } from 'vitest';
import { connectModel } from '../../src/models/connect.js';
import { missing } from '../support/programs.js';
import { realOllama } from '../support/real-ollama.js';
import { afterCall, chat, never, request, surroundingsOf, user } from './providers.js';

test.skipIf(missing('ollama'))("the real Ollama is understood in OpenAI's and Anthropic's formats", async () => {
  const { url, model: name } = await realOllama();
  for (const format of ['openai', 'anthropic']) {
    // The window bounds the reply of a model that may ramble.
    const surroundings = surroundingsOf({
      settings: { providers: { real: { url: `${url}/v1`, format, window: 2048 } } },
    });
    const model = await connectModel({ provider: 'real' }, surroundings, never);
    expect(model.name.toLowerCase()).toContain(name.toLowerCase());

    const plain = await chat(model, {
      system: 'Answer in one word.',
      messages: [user('What is the capital of France?')],
      tools: [],
    });
    expect(plain.error).toBeUndefined();
    expect(plain.text.trim()).not.toBe('');
    expect(plain.end.usage.promptTokens).toBeGreaterThan(10);

    const stop = new AbortController();
    const history = afterCall({ text: '', end: { calls: [{ name: 'run_command', args: { command: 'ls' } }] } });
    const onEvent = ({ type }) => type !== 'phase' && stop.abort();
    const withTools = await chat(model, history, { signal: stop.signal, onEvent });
    expect(stop.signal.aborted, String(withTools.error)).toBe(true);

    const absent = await connectModel({ provider: 'real', model: 'absent' }, surroundings, never);
    expect((await chat(absent, request)).error).toMatchObject({ kind: 'model_missing' });
  }
});
