import { execa } from 'execa';
import { expect, test } from 'vitest';
import { DEFAULT_MODEL } from '../../src/models/ollama/choose.js';
import { testHome } from '../support/home.js';
import { missing, ROOT } from '../support/programs.js';

test.skipIf(missing('docker-compose'))('compose.yaml opens nothing to the network or to the host', async () => {
  const args = ['--profile', 'client', 'config', '--format', 'json'];
  const { stdout } = await execa('docker-compose', args, { cwd: ROOT, env: testHome().env, extendEnv: false });
  const { services } = JSON.parse(stdout);
  const all = Object.values(services);
  expect(all.flatMap(({ ports = [] }) => ports.map((port) => port.host_ip))).toEqual(['127.0.0.1']);
  expect(all.flatMap(({ volumes = [] }) => volumes.filter(({ type }) => type !== 'volume'))).toEqual([]);
  expect(all.map((service) => service.cap_drop)).toEqual(all.map(() => ['ALL']));
  expect([services.pull.command[1], services.panemate.environment.PANEMATE_MODEL]).toEqual([
    DEFAULT_MODEL,
    DEFAULT_MODEL,
  ]);
});
