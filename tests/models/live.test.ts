import { expect, test } from 'vitest';
import { PROVIDER_PRESETS } from '../../src/config/provider-presets.js';
import { connectModel, modelsOf } from '../../src/models/connect.js';
import { usableService } from '../../src/models/service.js';
import { afterCall, chat, never, request, surroundingsOf, user } from './providers.js';

// These cost money and leave the machine, so an exported key alone does not start them.
for (const [provider, { keyVariables }] of PROVIDER_PRESETS) {
  const key = keyVariables.map((name) => process.env[name]).find(Boolean);

  test.runIf(process.env.PANEMATE_LIVE_TESTS && key)(
    `the live ${provider} calls a tool and reads its result`,
    async () => {
      const surroundings = surroundingsOf({ env: { [keyVariables[0]]: key } });
      expect(await modelsOf(usableService(provider, surroundings), never)).not.toEqual([]);
      const model = await connectModel({ provider }, surroundings, never);
      const messages = [user('Run `ls`, and then tell me the name of the file that it lists.')];
      const first = await chat(model, { ...request, messages });
      expect(first).toMatchObject({ error: undefined, end: { calls: [{ name: 'run_command' }] } });
      const history = afterCall(first).messages.slice(1);
      expect((await chat(model, { ...request, messages: [...messages, ...history] })).text).toContain('notes.txt');

      const unsigned = afterCall({ ...first, end: { ...first.end, signature: undefined } }).messages.slice(1);
      expect((await chat(model, { ...request, messages: [...messages, ...unsigned] })).error).toBeUndefined();
    },
  );
}
