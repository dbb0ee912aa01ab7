import { describe, expect, onTestFinished, test } from 'vitest';
import { offerToStartOllama } from '../../src/setup/start-ollama.js';
import { freePort } from '../support/loopback.js';
import { missing } from '../support/programs.js';
import { programFolder, setupContext } from '../support/setup.js';

const stopped = async (options) => setupContext({ ollama: { host: `0.0.0.0:${await freePort()}` }, ...options });

describe.skipIf(missing('ollama'))('the real Ollama', () => {
  test('is started on loopback with its cloud off, and only once', async () => {
    const context = await stopped();
    expect(await offerToStartOllama(context)).toBe(true);
    const [, url, pid] = /at (http:\/\/127\.0\.0\.1:\d+)\..*`kill (\d+)`/.exec(context.told.at(-1));
    onTestFinished(() => void process.kill(Number(pid)));
    expect(await (await fetch(`${url}/api/status`)).json()).toMatchObject({ cloud: { disabled: true } });
    expect([await offerToStartOllama(context), context.told.length]).toEqual([false, 2]);
  });
});

test('a declined offer starts nothing', async () => {
  const context = await stopped({ accepts: false, env: { PATH: programFolder({ ollama: 'exit 1' }) } });
  expect([await offerToStartOllama(context), context.told.length]).toEqual([false, 1]);
});

test('a server that exits is reported in its own words', async () => {
  const context = await stopped({ env: { PATH: programFolder({ ollama: 'echo "Error: disk full" >&2; exit 1' }) } });
  await expect(offerToStartOllama(context)).rejects.toThrow(/did not start \(Error: disk full\).*ollama\.log/);
});
