import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Environment } from '../core/shell.js';
import { runProgram } from './run.js';

export async function isOnBattery(environment: Environment, supplies = '/sys/class/power_supply'): Promise<boolean> {
  if (process.platform === 'darwin') {
    return (await runProgram('/usr/bin/pmset', ['-g', 'ps'], { environment })).stdout.includes("'Battery Power'");
  }
  const names = await readdir(supplies).catch(() => []);
  const states = await Promise.all(
    names.map((name) => readFile(join(supplies, name, 'uevent'), 'utf8').catch(() => '')),
  );
  // A wireless mouse's battery is always running down.
  return states.some((state) => state.includes('STATUS=Discharging') && !state.includes('SCOPE=Device'));
}
