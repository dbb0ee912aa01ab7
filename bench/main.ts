import { cpus, loadavg, totalmem } from 'node:os';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../src/core/failure.js';
import { type Bench, type Figure, markdownTable, notice, Skipped } from './report.js';
import { cleanUp } from './rig/clean-up.js';
import { checkpoint } from './rows/checkpoint.js';
import { afterKey, firstToken } from './rows/first-token.js';
import { hooks } from './rows/hooks.js';
import { idle } from './rows/idle.js';
import { key, paneSteps } from './rows/pane.js';
import { promptSize } from './rows/prompt-size.js';
import { rehearsalCost, rehearsalTruth } from './rows/rehearsal.js';
import { busyCore, wish } from './rows/replies.js';
import { scaling } from './rows/scaling.js';
import { eventDelay, manySessions, serverAtStart } from './rows/serve.js';
import { startUp } from './rows/start-up.js';
import { laterSteps } from './rows/steps.js';
import { threeSteps } from './rows/task.js';
import { undoReach } from './rows/undo.js';

const ROWS: Record<string, (bench: Bench) => Promise<Figure[]>> = {
  'first-token': firstToken,
  'after-key': afterKey,
  wish,
  task: threeSteps,
  busy: busyCore,
  steps: laterSteps,
  prompt: promptSize,
  start: startUp,
  key,
  pane: paneSteps,
  hooks,
  idle,
  scaling,
  'serve-event': eventDelay,
  'serve-memory': manySessions,
  'serve-start': serverAtStart,
  checkpoint,
  undo: undoReach,
  rehearsal: rehearsalCost,
  'rehearsal-truth': rehearsalTruth,
};

function count(text: string): number {
  if (!/^[1-9]\d{0,3}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 9999.');
  return Number(text);
}

const program = new Command('npm run bench --')
  .addOption(new Option('--only <rows...>', 'measure only these').choices(Object.keys(ROWS)))
  .option('--model <name>', 'a model of the Ollama at OLLAMA_HOST, for the rows that need one')
  .option('--suite <files...>', 'InterCode-ALFA files, for undo and rehearsal-truth')
  .option('--runs <count>', 'runs for each median, in place of each row’s own number', count)
  .parse();
const { only = Object.keys(ROWS), ...bench } = program.opts<Bench & { only?: string[] }>();

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void cleanUp().finally(() => process.exit(130)));

const load = loadavg()[0]?.toFixed(1);
const figures: Figure[] = [];
for (const [name, measure] of Object.entries(ROWS).filter(([name]) => only.includes(name))) {
  const startedAt = performance.now();
  try {
    figures.push(...(await measure(bench)));
    notice(`${name}: measured in ${Math.round((performance.now() - startedAt) / 1000)} s.`);
  } catch (error) {
    notice(`${name}: ${error instanceof Skipped ? 'skipped' : 'FAILED'}. ${messageOf(error)}`);
    if (!(error instanceof Skipped)) process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, ${process.platform}`;
const setting = [
  machine,
  `Node ${process.version}`,
  bench.model && `model ${bench.model}`,
  `load ${load} at the start`,
];
process.stdout.write(`${markdownTable(figures)}\n\n${setting.filter(Boolean).join('; ')}.\n`);
