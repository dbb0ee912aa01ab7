import { spawn } from 'node:child_process';
import { type Bench, type Figure, median, ms, Skipped } from '../report.js';
import { afterRow } from '../rig/clean-up.js';
import { type Home, newHome, PANEMATE, run } from '../rig/home.js';
import { installedPeers } from '../rig/peers.js';
import { RealOllama } from '../rig/real-ollama.js';

const WISHES = [
  'count the lines of notes.txt',
  'show the size of this folder',
  'list the files here, newest first',
  'print the first 2 lines of notes.txt',
  'search notes.txt for milk, ignoring case',
];
const NOTES = { 'notes.txt': 'Milk\neggs\nbread\n' };
const QUESTIONS = ['what is a symlink?', 'what is a zombie process?', 'what is an inode?'];

/** The times of all but an extra first run, which loads the model and leaves the fixed prompt in its cache. */
async function timesOf(command: string[], texts: string[], home: Home, first: string): Promise<number[]> {
  const times: number[] = [];
  for (const text of [first, ...texts]) times.push((await run([...command, text], home)).took);
  return times.slice(1);
}

/** Neither program runs the command: both print it, as they do for a key at the prompt. */
export async function wish(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const aichat = installedPeers(ollama.url, ollama.model).find(({ name }) => name === 'aichat');
  if (!aichat) throw new Skipped('aichat is not on the PATH.');
  const home = newHome(NOTES, { OLLAMA_HOST: ollama.url, PANEMATE_MODEL: ollama.model });
  const own = median(await timesOf([...PANEMATE, 'cmd'], WISHES, home, 'print the date'));
  const peer = median(await timesOf([...aichat.command, '-e'], WISHES, aichat.home, 'print the date'));
  const what = 'A wish to a command, against `aichat -e`';
  return [{ what, measured: `${ms(own)}; aichat ${ms(peer)}`, result: own / peer, limit: 1, unit: '×' }];
}

export async function busyCore(bench: Bench): Promise<Figure[]> {
  const ollama = await RealOllama.find(bench);
  const home = newHome({}, { OLLAMA_HOST: ollama.url, PANEMATE_MODEL: ollama.model });
  const ask = [...PANEMATE, 'ask'];
  const idle = await timesOf(ask, QUESTIONS, home, 'what is a pipe?');
  const loop = spawn(process.execPath, ['-e', 'for (;;);'], { detached: true, stdio: 'ignore' });
  afterRow(() => loop.kill());
  const first = (await run([...ask, QUESTIONS.at(-1) ?? ''], home)).took;
  const busy: number[] = [];
  for (const question of QUESTIONS) busy.push((await run([...ask, question], home)).took);
  const figure = (what: string, time: number, against: number): Figure => {
    return { what, measured: `${ms(time)}; idle ${ms(against)}`, result: time / against, limit: 2.5, unit: '×' };
  };
  return [
    figure('A reply while one core is busy', median(busy), median(idle)),
    figure('The first such reply, which loads the model again', first, idle.at(-1) ?? Number.NaN),
  ];
}
