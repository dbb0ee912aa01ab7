import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { preflight } from '../../../src/command/preflight/preflight.js';
import { scratchFolder } from '../../support/home.js';

const COMMANDS = readFileSync(new URL('../../fixtures/risk.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line).command);

/** What the commands run that a machine may lack. With a stand-in for each, no "not found" is true. */
const PROGRAMS = `acmectl aws cargo curl docker git hostname jq kubectl lsblk make mkfs.ext4 mysql node npm pip ps psql
  python3 reboot redis-cli rg scp ss sudo systemctl terraform ufw wget which`.split(/\s+/);
const SCRIPTS = ['configure', 'find-outputs.sh'];

// The commands are written for GNU tools. They are only checked, never run.
test.runIf(process.platform === 'linux')('sound commands have no sure fault', async () => {
  const [cwd, standIns] = [scratchFolder(), scratchFolder()];
  for (const path of [...PROGRAMS.map((name) => join(standIns, name)), ...SCRIPTS.map((name) => join(cwd, name))]) {
    writeFileSync(path, '#!/bin/sh\n', { mode: 0o755 });
  }
  const environment = { PATH: `/usr/bin:/bin:/usr/sbin:/sbin:${standIns}`, HOME: cwd };
  const facts = { program: 'bash', cwd, environment, aliases: new Map(), functions: new Set() };
  const alarms = [];
  for (const command of COMMANDS) {
    const { faults } = await preflight(command, facts);
    if (faults.length > 0) alarms.push([command, faults]);
  }
  expect(alarms).toEqual([]);
});
