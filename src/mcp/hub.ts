import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { stateFolder } from '../config/paths.js';
import type { Settings } from '../config/settings-schema.js';
import { Failure, messageOf } from '../core/failure.js';
import { nearest } from '../core/nearest.js';
import type { Environment } from '../core/shell.js';
import { OFFLINE_REASON } from '../outbound/outbound.js';
import type { ToolCatalog } from '../registry/catalog.js';
import { type Choices, changeChoices, NO_CHOICES, readChoices, type ServerTool } from './choices.js';
import { type Launch, launchOf } from './launch.js';
import { projectServerFile, userServerFile } from './locations.js';
import { ConnectionPool } from './pool.js';
import { readServerFile, type ServerDeclaration, type ServerFile } from './server-file.js';
import { plainName, qualifiedName, type Reached, toolOf } from './server-tool.js';

export interface HubOptions {
  environment: Environment;
  settings: Settings;
  cwd: string;
  catalog: ToolCatalog;
  redact(text: string): string;
}

const MAX_FAULTS = 5;

type Enabled = Choices['enabled'][number];

/** Which servers are declared and trusted, and which of their tools are in the session's catalog. */
export class McpHub {
  /** Those that may be started. */
  servers: ServerDeclaration[] = [];
  project: (ServerFile & { isTrusted: boolean }) | undefined;
  private readonly options: HubOptions;
  private readonly pool: ConnectionPool;
  private readonly stateFolder: string;
  private cwd: string;
  private enabled: Enabled[] = [];
  /** Named by --tools, for this run only. */
  private readonly borrowed: Enabled[] = [];
  /** All that --tools names. Each new conversation looks them up, so they stay registered when turned off. */
  private fixedNames: readonly string[] = [];

  constructor(options: HubOptions) {
    this.options = options;
    this.cwd = options.cwd;
    this.stateFolder = stateFolder(options.environment);
    this.pool = new ConnectionPool(options.settings.mcp.timeout * 1000);
  }

  /** Reads the files again, and starts nothing. Returns what the user should know. */
  refresh(cwd = this.cwd): string[] {
    const notices: string[] = [];
    const attempt = <T>(read: () => T): T | undefined => {
      try {
        return read();
      } catch (error) {
        notices.push(messageOf(error));
        return undefined;
      }
    };
    this.cwd = cwd;
    const choices = attempt(() => readChoices(this.stateFolder)) ?? NO_CHOICES;
    const own = attempt(() => readServerFile(userServerFile(this.options.environment)));
    const path = projectServerFile(cwd);
    // The folder's real path, and not the file's: a link to a trusted file would run its commands somewhere else.
    const project = path ? attempt(() => readServerFile(join(realpathSync(dirname(path)), basename(path)))) : undefined;
    this.project = project && { ...project, isTrusted: choices.trusted[project.path] === project.digest };
    for (const file of [own, project]) notices.push(...(file?.faults.slice(0, MAX_FAULTS) ?? []));
    if (project?.servers.length && !this.project?.isTrusted) {
      const state = choices.trusted[project.path] ? 'has changed since you trusted it' : 'declares MCP servers';
      notices.push(`${project.path} ${state}. None starts until you review them with /trust, in the pane.`);
    }

    this.servers = [];
    for (const server of [...(own?.servers ?? []), ...(this.project?.isTrusted ? this.project.servers : [])]) {
      const first = this.servers.find(({ name }) => plainName(name) === plainName(server.name));
      if (first) notices.push(`${server.file}: ${first.file} has a server named ${first.name} already. Rename one.`);
      else this.servers.push(server);
    }
    this.pool.keepOnly(this.servers);
    this.enabled = [...choices.enabled, ...this.borrowed].filter((entry) => this.serverOf(entry));
    this.register();
    return notices;
  }

  serverNamed(name: string): ServerDeclaration {
    const found = this.servers.find((server) => server.name === name || plainName(server.name) === name);
    if (found) return found;
    if (this.project?.servers.some((server) => server.name === name)) {
      throw new Failure('failed', `${name} is declared by ${this.project.path}. Review it with /trust first.`);
    }
    const guess = nearest(
      name,
      this.servers.map((server) => server.name),
    );
    throw new Failure(
      'usage',
      `There is no MCP server ${name}. ${guess ? `Did you mean ${guess}?` : '/mcp lists them.'}`,
    );
  }

  /** The server that a `server__tool` name belongs to. */
  serverFor(name: string): ServerDeclaration | undefined {
    const byLength = this.servers.toSorted((a, b) => b.name.length - a.name.length);
    return byLength.find((server) => name.startsWith(`${plainName(server.name)}__`));
  }

  /** As `server__tool`. */
  enabledOf(server: ServerDeclaration): string[] {
    return this.enabled.filter((entry) => this.serverOf(entry) === server).map(nameOf);
  }

  /** Starts or contacts the server. */
  async listTools(server: ServerDeclaration, signal: AbortSignal): Promise<ServerTool[]> {
    const launch = this.launchOf(server);
    if (destinationOf(launch) && this.options.settings.offline) {
      throw new Failure('failed', `${server.name} is on another machine, and ${OFFLINE_REASON}.`);
    }
    return (await this.pool.connectionTo(server, launch)).listTools(signal);
  }

  async enable(name: string, signal: AbortSignal): Promise<void> {
    if (this.options.catalog.all().some((tool) => tool.name === name && !tool.mcp)) {
      throw new Failure('failed', `There is a tool named ${name} already. Rename it, or the server.`);
    }
    const entry = await this.lookUp(name, signal);
    await this.change((choices) => {
      const index = choices.enabled.findIndex((other) => other.file === entry.file && nameOf(other) === name);
      choices.enabled[index < 0 ? choices.enabled.length : index] = entry;
    });
  }

  async disable(name: string): Promise<void> {
    const entry = this.enabled.find((other) => nameOf(other) === name);
    if (!entry) {
      const guess = nearest(name, this.enabled.map(nameOf));
      throw new Failure('usage', `${name} is not enabled. ${guess ? `Did you mean ${guess}?` : '/mcp lists what is.'}`);
    }
    if (this.borrowed.includes(entry)) this.borrowed.splice(this.borrowed.indexOf(entry), 1);
    await this.change((choices) => {
      choices.enabled = choices.enabled.filter((other) => other.file !== entry.file || nameOf(other) !== name);
    });
  }

  /** Registers those of `names` that are a server's and not enabled, without saving that. */
  async borrow(names: readonly string[], isOnline: boolean): Promise<void> {
    this.fixedNames = names;
    for (const name of names) {
      const server = this.serverFor(name);
      if (!server || this.options.catalog.all().some((tool) => tool.name === name)) continue;
      if (destinationOf(this.launchOf(server)) && !isOnline) {
        throw new Failure('usage', `${server.name} is on another machine. Enable ${name} with /mcp, or add --online.`);
      }
      this.borrowed.push(await this.lookUp(name, new AbortController().signal));
      this.refresh();
    }
  }

  /** Trusts the text that `file` was read from, whatever the disk holds by now. */
  async trust({ path, digest }: ServerFile): Promise<void> {
    await this.change(({ trusted }) => Object.assign(trusted, { [path]: digest }));
  }

  async distrust({ path }: ServerFile): Promise<void> {
    await this.change(({ trusted }) => delete trusted[path]);
  }

  close(): Promise<void> {
    return this.pool.close();
  }

  private async change(edit: (choices: Choices) => void): Promise<void> {
    await changeChoices(this.stateFolder, edit);
    this.refresh();
  }

  private async lookUp(name: string, signal: AbortSignal): Promise<Enabled> {
    const server = this.serverFor(name) ?? this.serverNamed(name.split('__')[0] ?? name);
    const tools = await this.listTools(server, signal);
    const entries = tools.map((tool) => ({ file: server.file, server: server.name, tool }));
    const entry = entries.find((candidate) => nameOf(candidate) === name);
    if (entry) return entry;
    const guess = nearest(name, entries.map(nameOf));
    const cure = guess ? `Did you mean ${guess}?` : `\`/mcp ${server.name}\` lists that server's tools.`;
    throw new Failure('usage', `There is no tool ${name}. ${cure}`);
  }

  private serverOf({ file, server }: Enabled): ServerDeclaration | undefined {
    return this.servers.find((declared) => declared.file === file && declared.name === server);
  }

  private launchOf(server: ServerDeclaration): Launch {
    return launchOf(server, this.options.environment, this.options.cwd);
  }

  private register(): void {
    const { settings, redact, catalog } = this.options;
    const others = catalog.all().filter(({ mcp }) => !mcp);
    const fixed = catalog.all().filter(({ name, mcp }) => mcp && this.fixedNames.includes(name));
    const tools = new Map(fixed.map((tool) => [tool.name, tool]));
    for (const entry of this.enabled) {
      const [name, server] = [nameOf(entry), plainName(entry.server)];
      if (others.some((tool) => tool.name === name)) continue;
      const group = others.some((tool) => tool.group === server) ? `${server}_mcp` : server;
      const isAllowed = (): boolean => settings.mcp.allow.includes(name);
      tools.set(name, toolOf(entry.tool, { server, group, isAllowed, redact, reach: () => this.reach(entry) }));
    }
    catalog.replace('mcp', [...tools.values()]);
  }

  /** The files are read for each call, so that a change to them, or a choice in another copilot, holds at once. */
  private reach(entry: Enabled): Reached {
    const name = nameOf(entry);
    const notices = this.refresh();
    const server = this.serverOf(entry);
    if (!server || !this.enabledOf(server).includes(name)) {
      throw new Failure('failed', [`${name} has been turned off.`, ...notices].join(' '));
    }
    const launch = this.launchOf(server);
    return {
      destination: destinationOf(launch),
      call: async (args, signal) => (await this.pool.connectionTo(server, launch)).call(entry.tool.name, args, signal),
    };
  }
}

function nameOf({ server, tool }: Enabled): string {
  return qualifiedName(server, tool.name);
}

function destinationOf(launch: Launch): string | undefined {
  return launch.type === 'stdio' ? undefined : launch.destination;
}
