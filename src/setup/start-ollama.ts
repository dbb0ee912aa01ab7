import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { PRIVATE_FILE, PRIVATE_FOLDER, stateFolder } from '../config/paths.js';
import { codeOf, Failure } from '../core/failure.js';
import type { Environment } from '../core/shell.js';
import { cloudHostOf } from '../models/ollama/catalog.js';
import type { OllamaServer } from '../models/ollama/server.js';
import { isExecutable } from '../system/programs.js';
import { startProgram } from '../system/run.js';
import type { SetupContext } from './context.js';
import { findInstalled } from './programs/program-path.js';
import { lastLines } from './programs/run-step.js';

/** The macOS app holds the program, and links it into the PATH only if the user agrees. */
const MAC_APP_PROGRAM = '/Applications/Ollama.app/Contents/Resources/ollama';
/** Ollama looks for GPUs before it answers. */
const START_MS = 90_000;
const POLL_MS = 50;

export function findOllama(environment: Environment): string | undefined {
  return findInstalled('ollama', environment) ?? [MAC_APP_PROGRAM].find(isExecutable);
}

/** Whether nothing listens at an address where `ollama serve` could. Any other fault is thrown. */
export async function isStopped(server: OllamaServer, signal: AbortSignal): Promise<boolean> {
  try {
    await server.facts('/api/version', undefined, signal);
    return false;
  } catch (error) {
    const isOursToStart = server.address.isLocal && /^http:\/\/[^/]+$/.test(server.address.url);
    if (isOursToStart && error instanceof Failure && codeOf(error.cause) === 'ECONNREFUSED') return true;
    throw error;
  }
}

/** Starts a server that outlives this process, and resolves to its process id once it answers. */
export async function startOllama(program: string, server: OllamaServer, context: SetupContext): Promise<number> {
  const { environment, settings, guide, signal } = context;
  const folder = stateFolder(environment);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const logPath = join(folder, 'ollama.log');
  const log = openSync(logPath, 'w', PRIVATE_FILE);
  // With its cloud on, Ollama calls ollama.com by itself. The address is loopback even for an OLLAMA_HOST of 0.0.0.0.
  const noCloud = cloudHostOf({ name: settings.model ?? '' }) ? '0' : '1';
  const env = { OLLAMA_NO_CLOUD: noCloud, ...environment, OLLAMA_HOST: server.address.url };
  if (settings.offline) env.OLLAMA_NO_CLOUD = '1';
  const child = startProgram(program, ['serve'], {
    environment: env,
    cwd: folder,
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  let fault: string | undefined;
  child.on('error', ({ message }) => (fault = message)).unref();
  child.on('exit', () => (fault = 'it exited at once'));

  guide.progress('Starting Ollama');
  for (const deadline = Date.now() + START_MS; !fault && Date.now() < deadline; await pause(POLL_MS, 0, { signal })) {
    if (child.pid && !(await isStopped(server, signal).catch(() => true))) {
      guide.say(`Started Ollama at ${server.address.url}. It keeps running; \`kill ${child.pid}\` stops it.`);
      return child.pid;
    }
  }
  child.kill();
  const cause = fault ? lastLines(readFileSync(logPath, 'utf8'), 1) || fault : 'it does not answer';
  throw new Failure(
    'unreachable',
    `Ollama did not start (${cause}). Read ${logPath}, or run \`ollama serve\` to see why.`,
  );
}
