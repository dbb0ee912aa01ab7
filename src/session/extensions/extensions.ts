import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Conversation } from '../../agent/conversation.js';
import { type AskFlags, toolsNamedBy } from '../../cli/flags.js';
import { cacheFolder, configFolder } from '../../config/paths.js';
import type { Settings } from '../../config/settings-schema.js';
import { codeOf, messageOf } from '../../core/failure.js';
import type { Environment } from '../../core/shell.js';
import type { McpHub } from '../../mcp/hub.js';
import { projectServerFile, userServerFile } from '../../mcp/locations.js';
import { printable } from '../../privacy/control-characters.js';
import { registeredTools } from '../../registry/registry.js';

export interface Extensions {
  /** Why a file of the user's tools could not be loaded. */
  toolFaults: readonly string[];
  /** Call it once a surface listens, since it may give notices. */
  attach(conversation: Conversation): void;
  /** Loads on first use. */
  mcp(): Promise<McpHub>;
  close(): Promise<void>;
}

interface Surroundings {
  environment: Environment;
  settings: Settings;
  cwd: string;
}

const SOURCE_FILE = /\.[cm]?[jt]s$/;
/** Shared code, hidden files, tests, declarations and a test runner's settings. */
const NO_TOOL = /^[_.]|\.(test|spec|d|config)\.\w+$/;

/** Registers the user's own tools and those of their MCP servers. Call it before a conversation is built. */
export async function loadExtensions(
  { environment, settings, cwd }: Surroundings,
  flags: AskFlags = {},
): Promise<Extensions> {
  const toolFaults = toolsNamedBy(flags)?.length === 0 ? [] : await loadToolsFolder(environment);
  const notices = [...toolFaults];
  let attached: Conversation | undefined;
  let hub: Promise<McpHub> | undefined;
  const redact = (text: string): string => attached?.exit.prepare(text).text ?? text;
  const mcp = (): Promise<McpHub> => {
    hub ??= import('../../mcp/hub.js').then(({ McpHub }) => new McpHub({ environment, settings, cwd, redact }));
    return hub;
  };
  const close = async (): Promise<void> => (await hub)?.close();

  if (existsSync(userServerFile(environment)) || projectServerFile(cwd)) {
    const servers = await mcp();
    notices.push(...servers.refresh());
    await servers.borrow(toolsNamedBy(flags) ?? [], flags.online === true).catch(async (error: unknown) => {
      await close();
      throw error;
    });
  }
  const missing = toolsNamedBy(flags)?.some((name) => !registeredTools().some((tool) => tool.name === name));
  // No conversation will be built to show them, and they tell why the tool is missing.
  if (missing) for (const notice of notices) process.stderr.write(`panemate: ${printable(notice)}\n`);

  const attach = (conversation: Conversation): void => {
    attached = conversation;
    for (const message of notices) conversation.emit({ type: 'notice', message });
    conversation.subscribe((event) => {
      if (event.type === 'request') conversation.thread.addTools(extensionsNamedIn(event.text));
    });
  };
  return { toolFaults, attach, mcp, close };
}

export function toolsFolder(environment: Environment): string {
  return join(configFolder(environment), 'tools');
}

async function loadToolsFolder(environment: Environment): Promise<string[]> {
  const folder = toolsFolder(environment);
  let names: string[];
  try {
    names = readdirSync(folder).filter((name) => SOURCE_FILE.test(name) && !NO_TOOL.test(name));
  } catch (error) {
    const isAbsent = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    return isAbsent ? [] : [`Your tools were not loaded (${messageOf(error)}). Check the folder's permissions.`];
  }
  if (names.length === 0) return [];
  const { loadUserTools } = await import('./user-tools/load.js');
  const files = names.sort().map((name) => join(folder, name));
  return loadUserTools(files, join(cacheFolder(environment), 'tools'));
}

/** A small model rarely asks for a tool, so one that the request names, or whose group it names, is offered at once. */
function extensionsNamedIn(request: string): string[] {
  const words = new Set(request.toLowerCase().match(/[\w-]+/g));
  return registeredTools()
    .filter(({ file, mcp }) => file || mcp)
    .filter(({ name, group, mcp }) => [name, mcp?.server ?? group].some((word) => words.has(word.toLowerCase())))
    .map(({ name }) => name);
}
