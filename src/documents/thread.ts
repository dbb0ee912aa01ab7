import { parentPort, Worker, workerData } from 'node:worker_threads';
import { codeOf, Failure, messageOf } from '../core/failure.js';
import type { Document } from './document.js';
import { formatOf } from './format.js';
import { inMegabytes, MAX_MEMORY_BYTES, MAX_SECONDS, maxMemoryForPdf } from './limits.js';
import type { Wanted } from './unpack.js';
import { damaged, Unreadable } from './unreadable.js';

interface Job {
  bytes: Uint8Array;
  name: string;
  wanted: Wanted;
}

/** The document, or the end of a sentence that says why there is none. */
type Answer = Document | string;

const WATCH_MS = 50;
/** A search opens one document after another, and a new thread would load the parsers again for each. */
const IDLE_MS = 1000;
const SPLIT_IT = 'Split it, or take out its text with a command.';
const TOO_SLOW = `takes over ${MAX_SECONDS} s to read, the limit. ${SPLIT_IT}`;
const tooHungry = (bytes: number): string =>
  `needs over ${inMegabytes(bytes)} of memory to read, the limit. ${SPLIT_IT}`;

let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

/** Parses in a thread that can be ended, so that no file can hold up the keyboard or use up the memory. */
export async function openDocument(
  bytes: Buffer,
  name: string,
  wanted: Wanted,
  signal: AbortSignal,
): Promise<Document> {
  signal.throwIfAborted();
  const job = { bytes, name, wanted };
  // The thread runs this very file, which Node can load only in its bundled form.
  const answer = await (import.meta.url.endsWith('.ts') ? run(job) : inThread(job, signal));
  if (typeof answer !== 'string') return answer;
  throw new Failure('failed', `${wanted.inner ? `${name}/${wanted.inner}` : name} ${answer}`, { path: name });
}

async function inThread(job: Job & { bytes: Buffer }, signal: AbortSignal): Promise<Answer> {
  const worker = idle?.worker ?? startWorker();
  clearTimeout(idle?.timer);
  idle = undefined;
  const memory = formatOf(job.bytes, job.name) === 'pdf' ? maxMemoryForPdf(job.bytes.length) : MAX_MEMORY_BYTES;
  const [deadline, ceiling] = [performance.now() + MAX_SECONDS * 1000, process.memoryUsage.rss() + memory];
  const settled = new AbortController();
  let [isSound, watch]: [boolean, NodeJS.Timeout?] = [false];
  try {
    return await new Promise<Answer>((resolve, reject) => {
      // The limit on a thread's heap leaves out its buffers, into which a PDF unpacks.
      watch = setInterval(() => {
        if (performance.now() > deadline) resolve(TOO_SLOW);
        if (process.memoryUsage.rss() > ceiling) resolve(tooHungry(memory));
      }, WATCH_MS);
      signal.addEventListener('abort', () => reject(signal.reason), { signal: settled.signal });
      worker.removeAllListeners('error').on('error', (error) => {
        resolve(codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY' ? tooHungry(memory) : damaged('file', error).message);
      });
      worker.once('message', (answer: Answer) => {
        isSound = true;
        resolve(answer);
      });
      worker.postMessage(job);
    });
  } finally {
    clearInterval(watch);
    settled.abort();
    if (isSound && !idle) rest(worker);
    else void worker.terminate();
  }
}

function startWorker(): Worker {
  return new Worker(new URL(import.meta.url), {
    workerData: { readsDocuments: true },
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_BYTES / 2 ** 20 },
  });
}

function rest(worker: Worker): void {
  const end = (): void => {
    if (idle?.worker !== worker) return;
    idle = undefined;
    void worker.terminate();
  };
  worker.unref();
  worker.once('error', end);
  idle = { worker, timer: setTimeout(end, IDLE_MS).unref() };
}

async function run({ bytes, name, wanted }: Job): Promise<Answer> {
  const { unpack } = await import('./unpack.js');
  return unpack(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), name, wanted).catch((error: unknown) =>
    error instanceof Unreadable ? error.message : `cannot be read (${messageOf(error)}). It may be damaged.`,
  );
}

if (workerData?.readsDocuments) {
  // A parser's warnings would be drawn over the pane.
  for (const method of ['log', 'info', 'warn', 'error'] as const) console[method] = () => {};
  // The PDF library leaves some of a damaged file's errors unawaited, and reads on.
  process.on('unhandledRejection', () => {});
  parentPort?.on('message', async (job: Job) => parentPort?.postMessage(await run(job)));
}
