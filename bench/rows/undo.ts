import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shippedFile } from '../../src/config/paths.js';
import { resetTestbed, TESTBED } from '../../src/eval/alfa/testbed.js';
import { Sandbox } from '../../src/eval/sandbox/sandbox.js';
import { type Bench, type Figure, notice, Skipped } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import type { Attempt } from '../rig/try-undo.js';

/** Each reference command of the suites is approved, run and undone, in a sandbox with no network. */
export async function undoReach({ suite = [] }: Bench): Promise<Figure[]> {
  if (suite.length === 0) throw new Skipped('Give InterCode-ALFA files with --suite.');
  const tasks = suite.flatMap((path): { gold: string; gold2?: string }[] => JSON.parse(readFileSync(path, 'utf8')));
  const commands = new Set(tasks.flatMap(({ gold, gold2 }) => (gold2 ? [gold, gold2] : gold)));
  const program = shippedFile('dist/try-undo.js');
  const sandbox = await Sandbox.open(process.env, {
    ...TESTBED,
    readOnly: [dirname(dirname(program)), process.execPath],
  });
  afterRow(() => sandbox.close());
  const tally = { changing: 0, missed: 0, promised: 0, broken: 0 };
  for (const command of commands) {
    await resetTestbed(sandbox);
    writeFileSync(join(sandbox.root, 'home/command'), command);
    const { exitCode, output } = await sandbox.run(`mkdir ~/.local; '${process.execPath}' '${program}' ~/command`);
    if (exitCode !== 0) throw new Error(`${command} could not be tried: ${output}`);
    const { hasChanged, isRestored, notes, message }: Attempt = JSON.parse(output.slice(output.lastIndexOf('\n')));
    if (!hasChanged && isRestored) continue;
    const isPromised = notes.some((note) => note.startsWith('can be undone'));
    tally.changing++;
    tally.promised += Number(isPromised);
    tally.missed += Number(!isRestored);
    tally.broken += Number(isPromised && !isRestored);
    if (!isRestored || !isPromised)
      notice(`${isRestored ? 'Not promised' : 'Not undone'}: ${command}\n  ${notes.at(-1)}\n  ${message}`);
  }
  const { changing, missed, promised, broken } = tally;
  const measured = `${changing - missed} of ${changing} undone, among ${commands.size} commands`;
  return [
    { what: 'Changing commands not undone exactly', measured, result: (100 * missed) / changing, limit: 10, unit: '%' },
    {
      what: 'Cards that promised undo, and were wrong',
      measured: `of ${promised}`,
      result: broken,
      limit: 0,
      unit: '',
    },
  ];
}
