import { parentPort, Worker, workerData } from 'node:worker_threads';
import { Failure, messageOf } from '../../core/failure.js';
import type { Visit } from '../http.js';

const MAX_HEAP_MB = 512;

const JOBS = {
  pageMarkdown: async () => (await import('./markdown.js')).pageMarkdown,
  resultsPage: async () => (await import('./results-page.js')).resultsPage,
  plainTexts: async () => (await import('./dom.js')).plainTexts,
};

type Name = keyof typeof JOBS;
type Job<N extends Name> = Awaited<ReturnType<(typeof JOBS)[N]>>;

/** Parses HTML in a thread that can be ended, so that no page can hold up the keyboard or use up the memory. */
export async function inThread<N extends Name>(
  name: N,
  args: Parameters<Job<N>>,
  { settings, signal }: Visit,
): Promise<ReturnType<Job<N>>> {
  signal.throwIfAborted();
  // The thread runs this very file, which Node can load only in its bundled form.
  if (import.meta.url.endsWith('.ts')) return run(name, args);
  const worker = new Worker(new URL(import.meta.url), {
    workerData: { htmlJob: name, args },
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  const settled = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const giveUp = (cause: string): void =>
        reject(new Failure('failed', `The page is too complex to read (${cause}). Try another page.`));
      timer = setTimeout(giveUp, settings.timeout * 1000, `it took more than ${settings.timeout} s`);
      signal.addEventListener('abort', () => reject(signal.reason), { signal: settled.signal });
      worker.on('message', resolve).on('error', (error) => giveUp(messageOf(error)));
    });
  } finally {
    clearTimeout(timer);
    settled.abort();
    void worker.terminate();
  }
}

async function run<N extends Name>(name: N, args: unknown[]): Promise<ReturnType<Job<N>>> {
  return Reflect.apply(await JOBS[name](), undefined, args);
}

if (workerData?.htmlJob) void run(workerData.htmlJob, workerData.args).then((value) => parentPort?.postMessage(value));
