import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shippedFile } from '../../src/config/paths.js';
import { resetTestbed, TESTBED } from '../../src/eval/alfa/testbed.js';
import { Sandbox } from '../../src/eval/sandbox/sandbox.js';
import { type Bench, type Figure, interleaved, ms, notice, Skipped, type Trial } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import { bareNode, newHome, PANEMATE, run } from '../rig/home.js';
import type { Attempt } from '../rig/try-rehearsal.js';

const SMALL_COMMAND = 'echo more >> notes.txt';

const FOLDERS: [what: string, files: number, nameOf: (at: number) => string][] = [
  ['in a small project', 20, (at) => `src/${at}.txt`],
  ['with 200,000 files in a tree', 200_000, (at) => `part${at % 25}/unit${at % 2000}/${at}.txt`],
  ['with 200,000 files in one folder', 200_000, (at) => `${at}.txt`],
];

/** What `--rehearse` adds to `check`, from start to exit. */
export async function rehearsalCost({ runs = 21 }: Bench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [what, length, nameOf] of FOLDERS) {
    const home = newHome(Object.fromEntries(Array.from({ length }, (_, at) => [`app/${nameOf(at)}`, ''])));
    const check =
      (...flags: string[]): Trial =>
      async () => {
        const { took, stdout } = await run([...PANEMATE, 'check', ...flags, '--', SMALL_COMMAND], {
          ...home,
          folder: join(home.folder, 'app'),
        });
        if (flags.length > 0 && !stdout.includes('created notes.txt')) throw new Error(`It said: ${stdout}`);
        return took;
      };
    const first = await check('--rehearse')();
    const { node, plain, rehearsed } = await interleaved(
      { node: () => bareNode(home), plain: check(), rehearsed: check('--rehearse') },
      runs,
    );
    figures.push({
      what: `A rehearsal, added to \`check\`, ${what}`,
      measured: `${ms(rehearsed)}; without ${ms(plain)}; the first ${ms(first)}; \`node -e 0\` ${ms(node)}`,
      result: (rehearsed - plain) / node,
      limit: 5,
      unit: '×',
    });
  }
  return figures;
}

/** Each reference command of the suites is rehearsed and then run, both in a sandbox with no network. */
export async function rehearsalTruth({ suite = [] }: Bench): Promise<Figure[]> {
  if (suite.length === 0) throw new Skipped('Give InterCode-ALFA files with --suite.');
  const tasks = suite.flatMap((path): { gold: string; gold2?: string }[] => JSON.parse(readFileSync(path, 'utf8')));
  const program = shippedFile('dist/try-rehearsal.js');
  const readOnly = [dirname(dirname(program)), process.execPath];
  const sandbox = await Sandbox.open(process.env, { ...TESTBED, readOnly, nests: true });
  afterRow(() => sandbox.close());
  const attempts: Attempt[] = [];
  let isFresh = false;
  for (const command of new Set(tasks.flatMap(({ gold, gold2 }) => (gold2 ? [gold, gold2] : gold)))) {
    if (!isFresh) await resetTestbed(sandbox);
    writeFileSync(join(sandbox.root, 'home/command'), command);
    const { exitCode, output } = await sandbox.run(`'${process.execPath}' '${program}' ~/command`);
    if (exitCode !== 0) throw new Error(`${command} could not be tried: ${output}`);
    const attempt: Attempt = JSON.parse(output.slice(output.lastIndexOf('\n')));
    const { status, reason, listed, real, fault, works, wasRefused } = attempt;
    isFresh = real.length === 0;
    if (wasRefused || reason?.endsWith('needs the network')) continue;
    attempts.push(attempt);
    if (!isExact(attempt))
      notice(`${command}\n  ${status}: ${reason ?? listed.join(', ')}\n  really: ${real.join(', ') || 'nothing'}`);
    if (fault && works) notice(`${command}\n  works, but was judged faulty: ${fault}`);
  }
  const count = (test: (attempt: Attempt) => unknown): number => attempts.filter(test).length;
  const changing = attempts.filter(({ real }) => real.length > 0);
  return [
    {
      what: 'Offline commands whose changes were not listed exactly',
      measured: `${count(isExact)} of ${attempts.length} exact, ${count(({ status }) => status === 'skipped')} skipped; ${changing.filter(isExact).length} of the ${changing.length} that change files`,
      result: (100 * count((attempt) => !isExact(attempt))) / attempts.length,
      limit: 10,
      unit: '%',
    },
    {
      what: 'Working commands judged faulty',
      measured: `of ${count(({ works }) => works)}`,
      result: count(({ works, fault }) => works && fault),
      limit: 0,
      unit: '',
    },
  ];
}

/** A skip is a miss, also for a command that changes nothing. */
const isExact = ({ status, listed, real }: Attempt): boolean =>
  status === 'ran' && listed.join('\n') === real.join('\n');
