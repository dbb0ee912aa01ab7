import { mkdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { homeFolder, PRIVATE_FOLDER, stateFolder } from '../config/paths.js';
import { loadSecrets } from '../config/secrets.js';
import { Failure } from '../core/failure.js';
import { isLoopback } from '../core/loopback.js';
import type { Environment } from '../core/shell.js';
import { proxyVariables } from '../outbound/proxy.js';
import { trustedPath } from '../system/programs.js';
import type { ServerDeclaration } from './server-file.js';

/** How to reach a server, with every variable filled in. */
export type Launch =
  | { type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd: string }
  /** `destination` is set when it is on another machine. */
  | { type: 'http' | 'sse'; url: string; headers: Record<string, string>; destination?: string };

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
/** A server gets these and its own `env`, and so none of the user's keys unasked. */
const INHERITED = ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'];
/** `.`, `..`, `./x` or `../x`, alone or as the value of a flag. */
const RELATIVE_PATH = /(?<=^|^-[\w-]+=)\.\.?(?:\/.*)?$/s;

export function launchOf(server: ServerDeclaration, environment: Environment, cwd: string): Launch {
  const key = `${server.file}: \`mcpServers.${server.name}\``;
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, name: string, fallback: string | undefined) => {
      const value = environment[name] || loadSecrets(environment)[name] || (fallback ?? environment[name]);
      if (value !== undefined) return value;
      throw new Failure('failed', `${key} needs ${name}. Export it, or put it in secrets.json.`);
    });
  const fillValues = (table: Record<string, string>, then = (text: string) => text): Record<string, string> =>
    Object.fromEntries(Object.entries(table).map(([name, value]) => [name, then(fill(value))]));
  const fillPath = (text: string): string => fill(text.replace(/^~(?=\/|$)/, () => homeFolder(environment)));

  if (server.command !== undefined) {
    const inherited = INHERITED.flatMap((name) => (environment[name] ? [[name, environment[name]]] : []));
    const isOfProject = basename(server.file) === '.mcp.json';
    const base = isOfProject ? dirname(server.file) : cwd;
    // Only a project that the user has trusted may supply the program.
    const path = isOfProject ? undefined : { PATH: trustedPath(environment, cwd) };
    // `npx`, `python -m` and `uv run` load code from the folder that they start in.
    const isApart = !isOfProject && server.cwd === undefined;
    const anchor = (text: string): string => (isApart ? text.replace(RELATIVE_PATH, (at) => resolve(cwd, at)) : text);
    return {
      type: 'stdio',
      command: fillPath(server.command),
      args: server.args.map(fillPath).map(anchor),
      env: {
        ...Object.fromEntries(inherited),
        ...proxyVariables(environment),
        ...path,
        ...fillValues(server.env, anchor),
      },
      cwd: isApart ? serversFolder(environment) : resolve(base, fillPath(server.cwd ?? '.')),
    };
  }
  const address = fill(server.url ?? '');
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new Failure(
      'failed',
      `${key} needs a \`url\` like https://example.com/mcp, with any password in \`headers\`.`,
    );
  }
  const headers = fillValues(server.headers);
  // fetch would refuse it too, and quote the value.
  const broken = Object.keys(headers).find((name) => /[^\t\x20-\x7e]/.test(headers[name]?.trim() ?? ''));
  if (broken) throw new Failure('failed', `${key} has a line break or a special character in the header ${broken}.`);
  const destination = isLoopback(url.hostname) ? undefined : `${server.name} at ${url.host}`;
  return { type: server.type === 'sse' ? 'sse' : 'http', url: url.href, headers, destination };
}

/** Not the home or the settings' folder, whose keys a server that serves its working folder would hand out. */
function serversFolder(environment: Environment): string {
  const folder = join(stateFolder(environment), 'mcp');
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  return folder;
}
