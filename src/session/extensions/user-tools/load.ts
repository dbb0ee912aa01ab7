import { readFileSync, realpathSync } from 'node:fs';
import { createRequire, SourceMap } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { shippedFile } from '../../../config/paths.js';
import { Failure, messageOf } from '../../../core/failure.js';
import { definedBy, keepUserTools, type Tool } from '../../../registry/registry.js';
import * as publicApi from '../public-api.js';
import { compiled, type StandIns } from './compile.js';

const LOAD_LIMIT_MS = 5000;

/** A compiled tool finds the running program's modules under this global, and so shares its registry. */
const HOST = 'panemate.modules';
const HOST_IN_CODE = `globalThis[Symbol.for('${HOST}')]`;
const STAND_INS: StandIns = {
  panemate: `export const { ${Object.keys(publicApi).join(', ')} } = ${HOST_IN_CODE}.panemate;`,
  zod: `module.exports = ${HOST_IN_CODE}.zod;`,
  'zod/v4': `module.exports = ${HOST_IN_CODE}.zod;`,
};

export interface UserTools {
  tools: Tool[];
  /** A notice for each file that could not be loaded. */
  faults: string[];
}

/** A module runs once in a process, so a later session finds its tools here. */
const toolsByModule = new Map<string, Tool[]>();
/** `@tool` cannot tell who is loading, so sessions take turns. */
let lastLoad: Promise<unknown> = Promise.resolve();

export function loadUserTools(files: readonly string[], cacheFolder: string): Promise<UserTools> {
  const loaded = lastLoad.then(() => loadInOrder(files, cacheFolder));
  lastLoad = loaded;
  return loaded;
}

async function loadInOrder(files: readonly string[], cacheFolder: string): Promise<UserTools> {
  try {
    const zod: unknown = await importFile(await compiled(zodSource(), cacheFolder));
    Object.assign(globalThis, { [Symbol.for(HOST)]: { panemate: publicApi, zod } });
  } catch (error) {
    return {
      tools: [],
      faults: [`Your tools were not loaded (${messageOf(error)}). Check that ${cacheFolder} can be written.`],
    };
  }
  const { tools, faults }: UserTools = { tools: [], faults: [] };
  keepUserTools([]);
  for (const file of files) {
    try {
      tools.push(...(await loadFile(file, cacheFolder)));
      keepUserTools(tools);
    } catch (error) {
      faults.push(`${messageOf(error).replace(/\.$/, '')}. Its tools were left out.`);
    }
  }
  return { tools, faults };
}

function importFile(path: string): Promise<unknown> {
  return createRequire(import.meta.url)(shippedFile('scripts/import-url.cjs')).importUrl(pathToFileURL(path).href);
}

/** The bundle holds only the parts of zod that panemate uses, so that it starts fast. A tool may use any. */
function zodSource(): string {
  return join(dirname(createRequire(import.meta.url).resolve('zod/package.json')), 'index.js');
}

async function loadFile(file: string, cacheFolder: string): Promise<Tool[]> {
  const module = await compiled(file, cacheFolder, STAND_INS).catch((error: unknown) => {
    throw error instanceof Failure ? error : new Failure('failed', `${file}: ${messageOf(error)}`);
  });
  const load = (): Promise<Tool[]> =>
    definedBy(file, () => withinLimit(importFile(module))).catch((error: unknown) => {
      throw new Failure('failed', `${placeOf(error, module) ?? file}: ${messageOf(error)}`);
    });
  const tools = toolsByModule.get(module) ?? (await load());
  if (tools.length === 0) {
    throw new Failure('failed', `${file}: it has no @tool. If other files import it, start its name with \`_\``);
  }
  toolsByModule.set(module, tools);
  return tools;
}

async function withinLimit(loading: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    const message = `it was still loading after ${LOAD_LIMIT_MS / 1000} s. Move slow work into the handler`;
    timer = setTimeout(() => reject(new Failure('failed', message)), LOAD_LIMIT_MS);
  });
  await Promise.race([loading, late]).finally(() => clearTimeout(timer));
}

/** The innermost place of an error's stack that is in the user's own code, as `FILE, line N`. */
function placeOf(error: unknown, module: string): string | undefined {
  const stack = error instanceof Error ? (error.stack ?? '') : '';
  const name = module.slice(module.lastIndexOf('/'));
  const map = new SourceMap(JSON.parse(readFileSync(`${module}.map`, 'utf8')));
  for (const frame of stack.split('\n').filter((line) => line.includes(name))) {
    const [, line, column] = /:(\d+):(\d+)\)?$/.exec(frame) ?? [];
    const entry = map.findEntry(Number(line) - 1, Number(column) - 1);
    if (!('originalSource' in entry) || entry.generatedLine !== Number(line) - 1) continue;
    if (/^stand-in:|\/node_modules\//.test(entry.originalSource)) continue;
    const source = resolve(realpathSync(dirname(module)), decodeURIComponent(entry.originalSource));
    return `${source}, line ${entry.originalLine + 1}`;
  }
  return undefined;
}
