import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeExecutable } from '../../src/system/user-command.js';
import { scratchFolder } from '../support/home.js';

test("node-pty's helper gains its execute bit, where there is one", () => {
  const folder = scratchFolder({ 'spawn-helper': '' });
  for (const name of ['spawn-helper', 'absent']) makeExecutable(join(folder, name));
  expect(statSync(join(folder, 'spawn-helper')).mode & 0o111).toBe(0o111);
});
