import type { Environment } from '../core/shell.js';
import { cloudHostOf, fullName, type ListedModel } from '../models/ollama/catalog.js';
import { CPU_MAX_BYTES, DEFAULT_MODEL, NOT_FOR_CHAT } from '../models/ollama/choose.js';
import { GIB, type Hardware, thisHardware } from '../models/ollama/hardware.js';
import { runProgram } from '../system/run.js';
import { formatSize } from './guide.js';

export interface Machine extends Hardware {
  /** NVIDIA's cards only: Apple's GPU shares the main memory. */
  gpu?: { name: string; memoryBytes: number };
}

export type Fit = 'fits' | 'tight' | 'too big';

const SMALLEST = { name: 'qwen3:1.7b', size: 1.4e9 };
const USUAL = { name: DEFAULT_MODEL, size: 2.5e9 };
/** Models with tool support, by the size of their download from Ollama's registry. */
const CANDIDATES = [
  SMALLEST,
  USUAL,
  { name: 'qwen3:8b', size: 5.2e9 },
  { name: 'qwen3:14b', size: 9.3e9 },
  { name: 'gpt-oss:20b', size: 14e9 },
  { name: 'qwen3-coder:30b', size: 19e9 },
];

/** The window's cache and Ollama's buffers, beside the weights. */
const WORKING_BYTES = GIB;
/** Of the main memory, which the user's own work needs too. */
const SHARE = { fits: 0.6, tight: 0.85 };

export async function measureMachine(environment: Environment): Promise<Machine> {
  const query = ['--query-gpu=name,memory.total', '--format=csv,noheader,nounits'];
  const { stdout } = await runProgram('nvidia-smi', query, { environment, timeoutMs: 5000 });
  const cards = [...stdout.matchAll(/^(.+), (\d+)\s*$/gm)];
  const memoryBytes = cards.reduce((sum, [, , mebibytes]) => sum + Number(mebibytes) * 2 ** 20, 0);
  const name = cards.map(([, card]) => card).join(' and ');
  return memoryBytes > 0 ? { ...thisHardware(), hasGpu: true, gpu: { name, memoryBytes } } : thisHardware();
}

export function fitOf(modelBytes: number, { memoryBytes, gpu }: Machine): Fit {
  const needed = modelBytes + WORKING_BYTES;
  if (needed <= (gpu?.memoryBytes ?? 0) || needed <= memoryBytes * SHARE.fits) return 'fits';
  return needed <= memoryBytes * SHARE.tight + (gpu?.memoryBytes ?? 0) ? 'tight' : 'too big';
}

/** The default, unless the machine is too small for it. */
export function advisedModel(machine: Machine): string {
  return (fitOf(USUAL.size, machine) === 'too big' ? SMALLEST : USUAL).name;
}

export function describeMachine({ memoryBytes, hasGpu, gpu }: Machine): string {
  const inGib = (bytes: number): string => `${(bytes / GIB).toFixed(1)} GiB`;
  const graphics = gpu ? `${gpu.name} with ${inGib(gpu.memoryBytes)}` : hasGpu ? 'a GPU' : 'no GPU that was found';
  return `This machine has ${inGib(memoryBytes)} of RAM, and ${graphics}.`;
}

/** A row for each installed chat model, then for each candidate that is not installed. */
export function describeFits(installed: readonly ListedModel[], machine: Machine): string {
  const own = installed.filter((model) => !cloudHostOf(model) && !NOT_FOR_CHAT.test(model.name));
  const others = CANDIDATES.filter(({ name }) => !own.some((model) => fullName(model.name) === fullName(name)));
  const models: ListedModel[] = [...own, ...others];
  const width = Math.max(...models.map(({ name }) => name.length));
  const fastBytes = Math.max(CPU_MAX_BYTES, machine.gpu?.memoryBytes ?? (machine.hasGpu ? machine.memoryBytes : 0));
  const rows = models.map((model) => {
    const { name, size = 0 } = model;
    const fit = fitOf(size, machine);
    const notes = [own.includes(model) && 'installed', fit !== 'too big' && size > fastBytes && 'slow on the CPU'];
    const cells = [name.padEnd(width), formatSize(size).padStart(7), fit.padEnd(7), notes.filter(Boolean).join(', ')];
    return `  ${cells.join('  ').trimEnd()}`;
  });
  return rows.join('\n');
}
