import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { isOnBattery } from '../../src/system/battery.js';
import { lastMessage } from '../support/cli.js';
import { shellWithCopilot } from '../support/copilot.js';
import { missing } from '../support/programs.js';
import { proposes, says } from '../support/scripted-ollama.js';
import { enterCommand } from '../support/shells.js';

const WIDE = { columns: 200 };

describe.skipIf(missing('tmux'))('an open pane', () => {
  test('hints at a failure and has it read, with no reply, and one key asks why', async () => {
    const { shell, ollama, open } = await shellWithCopilot('bash', [says('It is not there.')], WIDE);
    const copilot = await open();
    await expect.poll(() => ollama.warmUps.length).toBe(1);
    await enterCommand(shell, 'cat nothing.txt');
    await copilot.waitFor('failed with exit code 1');
    if (!(await isOnBattery({}))) await expect.poll(() => lastMessage(ollama.warmUps.at(-1))).toContain('No such file');
    expect(ollama.requests).toEqual([]);
    copilot.press('C-o');
    await copilot.waitFor('It is not there.');
    expect(lastMessage(ollama.requests[0])).toContain('No such file');
  });

  test('/watch speaks only when the model has something to say, and runs nothing', async () => {
    const replies = [says('NOTHING'), [...says('A test failed.'), ...proposes('touch ran')]];
    const { shell, ollama, home, open } = await shellWithCopilot('bash', replies, WIDE);
    const copilot = await open();
    copilot.enter('/watch failing tests');
    await copilot.waitFor('Watching.');
    await enterCommand(shell, 'echo 3 passed');
    await expect.poll(() => ollama.requests.length).toBe(1);
    shell.enter('echo 1 FAILED; cat');
    await copilot.waitFor('A test failed.');
    expect(lastMessage(ollama.requests[1])).toMatch(/1 FAILED\n\[still running[\s\S]*failing tests/);
    expect(copilot.history()).not.toMatch(/NOTHING|touch ran/);
    expect(existsSync(join(home, 'ran'))).toBe(false);
  });

  test('has the model read new output while the question is typed', async () => {
    const { shell, ollama, open } = await shellWithCopilot('bash', [says('Because.')], WIDE);
    const copilot = await open();
    shell.enter('seq 3000; false');
    await copilot.waitFor('failed with');
    const hasWarmed = () => {
      copilot.press('a');
      return ollama.warmUps.some((body) => lastMessage(body).includes('3000'));
    };
    await expect.poll(hasWarmed).toBe(true);
    copilot.press('Enter');
    await copilot.waitFor('Because.');
    const [warmUp, [request]] = [ollama.warmUps.at(-1), ollama.requests];
    expect(lastMessage(request)).toBe(`${lastMessage(warmUp)}\n\n${lastMessage(request).split('\n').at(-1)}`);
    const allButTheEnd = ({ messages, options, ...rest }) => [messages.slice(0, -1), options.num_ctx, rest];
    expect(allButTheEnd(warmUp)).toEqual(allButTheEnd(request));
  });
});
