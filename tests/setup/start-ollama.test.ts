import { describe, expect, onTestFinished, test } from 'vitest';
import { ownServer } from '../../src/models/ollama/connect.js';
import { ensureOllama } from '../../src/setup/prepare-machine.js';
import { freePort } from '../support/loopback.js';
import { missing } from '../support/programs.js';
import { programFolder, setupContext } from '../support/setup.js';

const stopped = async (options) => setupContext({ ollama: { host: `0.0.0.0:${await freePort()}` }, ...options });
const ensure = (context) => ensureOllama(ownServer(context.settings), context);

describe.skipIf(missing('ollama'))('the real Ollama', () => {
  test('is started on loopback with its cloud off, and only once', async () => {
    const context = await stopped();
    await ensure(context);
    const [, url, pid] = /at (http:\/\/127\.0\.0\.1:\d+)\..*`kill (\d+)`/.exec(context.told.at(-1));
    onTestFinished(() => void process.kill(Number(pid)));
    expect(await (await fetch(`${url}/api/status`)).json()).toMatchObject({ cloud: { disabled: true } });
    await ensure(context);
    expect(context.told).toHaveLength(1);
  });
});

test('a server that exits is reported in its own words', async () => {
  const context = await stopped({ env: { PATH: programFolder({ ollama: 'echo "Error: disk full" >&2; exit 1' }) } });
  await expect(ensure(context)).rejects.toThrow(/did not start \(Error: disk full\).*ollama\.log/);
});
