import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { preflight } from '../../../src/command/preflight/preflight.js';
import { scratchFolder } from '../../support/home.js';

const COMMANDS = readFileSync(new URL('../../fixtures/risk.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).command);

// The commands are written for GNU tools. They are only checked, never run.
test.runIf(process.platform === 'linux')('sound commands have no sure fault but a missing program', async () => {
  const cwd = scratchFolder();
  const environment = { PATH: '/usr/bin:/bin:/usr/sbin:/sbin', HOME: cwd };
  const facts = { program: 'bash', cwd, environment, aliases: new Map(), functions: new Set() };
  const alarms = [];
  for (const command of COMMANDS) {
    const { faults } = await preflight(command, facts);
    if (faults.some(({ message }) => !/was not found|does not exist/.test(message))) alarms.push([command, faults]);
  }
  expect(alarms).toEqual([]);
});
