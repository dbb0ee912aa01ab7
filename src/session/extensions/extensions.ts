import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Feature } from '../../agent/feature.js';
import { cacheFolder, toolsFolder } from '../../config/paths.js';
import type { Settings } from '../../config/settings-schema.js';
import { codeOf, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import type { McpHub } from '../../mcp/hub.js';
import { projectServerFile, userServerFile } from '../../mcp/locations.js';
import type { ToolCatalog } from '../../registry/catalog.js';
import { extensionCommands } from './commands.js';
import type { UserTools } from './user-tools/load.js';

export interface Extensions {
  feature: Feature;
  /** What the user should know of their tools and servers. */
  notices: readonly string[];
  close(): Promise<void>;
}

interface Options {
  environment: Environment;
  settings: Settings;
  cwd: string;
  catalog: ToolCatalog;
  /** The only tools that will be offered. */
  tools?: readonly string[];
  online?: boolean;
}

const SOURCE_FILE = /\.[cm]?[jt]s$/i;
/** Shared code, hidden files, tests, declarations and a test runner's settings. */
const NO_TOOL = /^[_.]|\.(test|spec|d|config)\.\w+$/;

/** Puts the user's own tools, and those of their MCP servers, in the catalog. */
export async function loadExtensions({
  environment,
  settings,
  cwd,
  catalog,
  tools,
  online,
}: Options): Promise<Extensions> {
  const isWanted = tools?.length !== 0;
  const own = isWanted ? await loadToolsFolder(environment) : { tools: [], faults: [] };
  catalog.replace('user', own.tools);
  const notices = [...own.faults];
  let redact = (text: string): string => text;
  let hub: Promise<McpHub> | undefined;
  const mcp = (): Promise<McpHub> => {
    const options = { environment, settings, cwd, catalog, redact: (text: string) => redact(text) };
    hub ??= import('../../mcp/hub.js').then(({ McpHub }) => new McpHub(options));
    return hub;
  };
  const close = async (): Promise<void> => (await hub)?.close();

  if (isWanted && (existsSync(userServerFile(environment)) || projectServerFile(cwd))) {
    const servers = await mcp();
    notices.push(...servers.refresh());
    await servers.borrow(tools ?? [], online === true).catch(async (error: unknown) => {
      await close();
      throw error;
    });
  }
  const start: Feature['start'] = (context) => {
    redact = (text) => context.conversation.outbound.prepare(text).text;
    return {
      advisers: [{ forRequest: async (request) => ({ tools: extensionsNamedIn(request, catalog) }) }],
      commands: extensionCommands({ ...context, mcp, toolFaults: own.faults }),
      close,
    };
  };
  return { feature: { start }, notices, close };
}

async function loadToolsFolder(environment: Environment): Promise<UserTools> {
  const folder = toolsFolder(environment);
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => SOURCE_FILE.test(name) && !NO_TOOL.test(name));
  } catch (error) {
    const isAbsent = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    const fault = `Your tools were not loaded (${messageOf(error)}). Check the folder's permissions.`;
    return { tools: [], faults: isAbsent ? [] : [fault] };
  }
  if (names.length === 0) return { tools: [], faults: [] };
  const { loadUserTools } = await import('./user-tools/load.js');
  const files = names.sort().map((name) => join(folder, name));
  return loadUserTools(files, join(cacheFolder(environment), 'tools'));
}

/** A small model rarely asks for a tool, so one that the request names, or whose group it names, is offered at once. */
function extensionsNamedIn(request: string, catalog: ToolCatalog): string[] {
  const words = new Set(request.toLowerCase().match(/[\w-]+/g));
  return catalog
    .all()
    .filter(({ file, mcp }) => file || mcp)
    .filter(({ name, group, mcp }) => [name, mcp?.server ?? group].some((word) => words.has(word.toLowerCase())))
    .map(({ name }) => name);
}
