import { dirname } from 'node:path';
import type { FeatureContext } from '../../agent/feature.js';
import { Gate } from '../../agent/gate/gate.js';
import type { Question } from '../../agent/gate/question.js';
import { oneLine } from '../../agent/wording/request.js';
import { Failure } from '../../core/failure.js';
import type { SlashReply } from '../../core/session.js';
import { trustLanguageServers } from '../../features/language-servers/trust.js';
import type { McpHub } from '../../mcp/hub.js';
import { userServerFile } from '../../mcp/locations.js';
import type { ServerDeclaration } from '../../mcp/server-file.js';
import { qualifiedName } from '../../mcp/server-tool.js';
import { printableJson } from '../../privacy/control-characters.js';

export interface ExtensionContext extends FeatureContext {
  /** Loads on first use. */
  mcp(): Promise<McpHub>;
  /** Why a file of the user's tools could not be loaded. */
  toolFaults: readonly string[];
}

/** The tools that each hub's listings have shown, for completion, which must start no server. */
const listed = new WeakMap<McpHub, Set<string>>();

export async function runMcp(argument: string, context: ExtensionContext, signal: AbortSignal): Promise<SlashReply> {
  const { hub, notices } = await hubHere(context);
  const [verb = '', ...names] = argument.split(/[\s,]+/).filter(Boolean);
  if (!verb) return { text: [...listServers(hub, context), ...notices].join('\n\n') };
  if (verb !== 'enable' && verb !== 'disable') {
    return { text: await listServerTools(hub, hub.serverNamed(argument.trim()), signal), format: 'list' };
  }
  if (names.length === 0)
    throw new Failure('usage', `Write /mcp ${verb} server__tool. \`/mcp SERVER\` lists the tools.`);
  for (const name of names) {
    if (verb === 'disable') await hub.disable(name);
    else await hub.enable(name, signal);
  }
  return { text: verb === 'enable' ? offer(names, context) : `Disabled ${names.join(', ')}.` };
}

export async function completeMcp(prefix: string, { mcp }: ExtensionContext): Promise<string[]> {
  const hub = await mcp();
  const enabled = hub.servers.flatMap((server) => hub.enabledOf(server));
  const others = [...(listed.get(hub) ?? [])].filter((name) => !enabled.includes(name));
  if (prefix.startsWith('enable ')) return others.map((name) => `enable ${name}`);
  if (prefix.startsWith('disable ')) return enabled.map((name) => `disable ${name}`);
  return [...hub.servers.map(({ name }) => name), 'enable', 'disable'];
}

export async function runTrust(argument: string, context: ExtensionContext): Promise<SlashReply> {
  if (argument && argument !== 'withdraw') throw new Failure('usage', 'Write /trust, or /trust withdraw.');
  const { hub, notices } = await hubHere(context);
  const withdraws = argument === 'withdraw';
  // A card for each, since a yes to some named servers is no yes to the project's code.
  const replies = [await trustMcp(withdraws, hub, context), await trustLanguageServers(withdraws, context)];
  if (replies.some(Boolean)) return { text: replies.filter(Boolean).join('\n') };
  const reason = withdraws
    ? 'Nothing here is trusted.'
    : 'No .mcp.json here declares a server, and no language server fits, so there is nothing to trust. `panemate doctor` says which to install.';
  throw new Failure('failed', [...notices, reason].join('\n'));
}

async function trustMcp(withdraws: boolean, hub: McpHub, context: ExtensionContext): Promise<string | undefined> {
  const { project } = hub;
  if (!project || (!withdraws && project.servers.length === 0)) return undefined;
  const folder = dirname(project.path);
  if (withdraws) {
    await hub.distrust(project);
    return `${folder} is not trusted, and its servers are stopped.`;
  }
  if (project.isTrusted) return `${folder} is trusted. \`/trust withdraw\` ends that.`;

  const summary = [`Trust the servers of ${project.path}`, ...project.servers.map(inFull)].join('\n');
  const question: Question = {
    proposal: { kind: 'other', summary, verb: 'trust' },
    notes: ['asks again when that file changes'],
    warnings: ['A server runs with your rights, and gets any variable or key that its entry names.'],
  };
  const { choice } = await context.conversation.inTurn((scope) => new Gate(scope).ask(question));
  if (choice !== 'approve') return 'Nothing was trusted.';
  await hub.trust(project);
  return `${folder} is trusted. \`/mcp ${project.servers[0]?.name}\` lists that server's tools.`;
}

/** The project is that of the shell's folder now, which may not be where the copilot opened. */
async function hubHere({ mcp, shell }: ExtensionContext): Promise<{ hub: McpHub; notices: string[] }> {
  const [hub, { cwd, remote }] = await Promise.all([mcp(), shell.place()]);
  return { hub, notices: hub.refresh(remote ? undefined : cwd) };
}

function listServers(hub: McpHub, { environment }: ExtensionContext): string[] {
  if (hub.servers.length === 0) return [`No MCP server can be used. Declare one in ${userServerFile(environment)}.`];
  const lines = hub.servers.map(
    (server) => `${server.name}: ${hub.enabledOf(server).join(', ') || 'no tool is enabled'}`,
  );
  return [lines.join('\n'), '`/mcp SERVER` starts or contacts a server, and lists its tools.'];
}

async function listServerTools(hub: McpHub, server: ServerDeclaration, signal: AbortSignal): Promise<string> {
  const tools = await hub.listTools(server, signal);
  if (tools.length === 0) return `${server.name} has no tools.`;
  const names = tools.map(({ name }) => qualifiedName(server.name, name));
  listed.set(hub, new Set([...(listed.get(hub) ?? []), ...names]));
  const enabled = hub.enabledOf(server);
  const lines = names.map(
    (name, index) => `[${enabled.includes(name) ? 'x' : ' '}] ${name}: ${oneLine(tools[index]?.description ?? '', 80)}`,
  );
  return `${lines.join('\n')}\n\n\`/mcp enable ${names[0]}\` turns one on.`;
}

function offer(names: string[], { conversation: { thread }, settings }: ExtensionContext): string {
  thread.addTools(names);
  const unoffered = names.filter((name) => !thread.offeredTools.find(name));
  const done = `Enabled ${names.join(', ')}.`;
  if (unoffered.length === 0) return done;
  const reason = thread.offeredTools.isFixed
    ? '--tools names the tools of this copilot.'
    : `a local model gets the first ${settings.mcp.max_local_tools}. Disable others, or raise \`mcp.max_local_tools\`.`;
  return `${done} The model is not offered ${unoffered.join(', ')}: ${reason}`;
}

/** All that decides what runs and where, with each word that could hide something in quotes. */
function inFull({ name, command, args, env, cwd, url = '', headers }: ServerDeclaration): string {
  const shown = (word: string): string => (/^[\w@%+=:,./~${}-]+$/.test(word) ? word : printableJson(word));
  const pairs = (table: Record<string, string>): string[] =>
    Object.entries(table).map(([key, value]) => `${shown(key)}=${shown(value)}`);
  const words =
    command === undefined
      ? [shown(url), ...pairs(headers)]
      : [...pairs(env), ...[command, ...args].map(shown), ...(cwd ? [`(in ${shown(cwd)})`] : [])];
  return `${shown(name)}: ${words.join(' ')}`;
}
